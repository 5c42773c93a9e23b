#include "stalemate/reports/accepted.hpp"

#include <algorithm>

#include "nights/json_file.hpp"

namespace stalemate::reports {
namespace {

constexpr int accepted_version = 1;

}  // namespace

bool is_finding_id(std::string_view text) {
  constexpr std::size_t digits = 8;
  const auto is_plain = [](unsigned char c) {
    return c == '-' || (c < 128 && std::isalnum(c) != 0);
  };
  return text.size() > digits + 1 && std::ranges::all_of(text, is_plain) &&
         text.find_last_not_of("0123456789abcdef") == text.size() - digits - 1 &&
         text[text.size() - digits - 1] == '-';
}

Accepted read_accepted(const std::filesystem::path& file) {
  Accepted accepted;
  read_json_file(file, accepted_version, [&](const nlohmann::ordered_json& json) {
    for (const auto& [key, value] : json.items()) {
      if (key != "version" && key != "accepted") throw sim::unknown_name("key", key, {"accepted"});
    }
    accepted = json.at("accepted");
    for (const auto& [id, reason] : accepted) {
      if (!is_finding_id(id)) throw sim::InputError("'" + id + "' is not a finding's ID");
    }
  });
  return accepted;
}

void write_accepted(const std::filesystem::path& file, const Accepted& accepted) {
  const Json json{{"version", accepted_version}, {"accepted", accepted}};
  fuzz::write_file(file, json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

}  // namespace stalemate::reports
