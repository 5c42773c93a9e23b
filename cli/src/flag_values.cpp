#include "flag_values.hpp"

#include <charconv>

#include <fmt/format.h>

namespace stalemate::cli {

std::uint64_t parse_number(std::string_view text, std::uint64_t least, std::uint64_t most) {
  std::uint64_t number = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, number);
  if (error == std::errc() && stop == end && number >= least && number <= most) return number;
  const bool bounded = most != std::numeric_limits<std::uint64_t>::max();
  throw sim::InputError(fmt::format("'{}' is not a whole number from {} to {}", text, least,
                                    bounded ? std::to_string(most) : "2^64 - 1"));
}

Duration parse_time_limit(std::string_view text) {
  const Duration time = sim::parse_duration(text);
  if (time <= 0s) throw sim::InputError("it must be more than zero");
  return time;
}

fuzz::Shard parse_shard(std::string_view text) {
  const std::size_t slash = text.find('/');
  if (slash == std::string_view::npos) {
    throw sim::InputError(fmt::format("'{}' is not INDEX/COUNT, such as 0/4", text));
  }
  const std::uint64_t count = parse_number(text.substr(slash + 1), 1, fuzz::most_shards);
  return {parse_number(text.substr(0, slash), 0, count - 1), count};
}

}  // namespace stalemate::cli
