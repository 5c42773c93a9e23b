#pragma once

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "stalemate/fuzz/files.hpp"
#include "stalemate/sim/plan/input_error.hpp"

namespace stalemate::fuzz {

/// Keeps keys in the order written, which is the order that a reader wants.
using Json = nlohmann::ordered_json;

/// A path or a name need not be UTF-8.
inline std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

inline void write_json_file(const std::filesystem::path& file, const Json& json) {
  write_file(file, json_text(json));
}

/// Hands a JSON file of any version up to `newest` to `take`. Whatever is wrong with it becomes an
/// InputError that names the file.
template <class Take>
void read_json_file(const std::filesystem::path& file, int newest, Take take) {
  // Copying or printing a value recurses, and ours are never deeper than six.
  const auto limit_depth = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth > 20) throw sim::InputError("it is nested too deeply");
    return true;
  };
  const std::string text = read_file(file);
  try {
    const Json json = Json::parse(text, limit_depth);
    const Json& version = json.at("version");
    if (!version.is_number_unsigned() || version < 1 || version > newest) {
      throw sim::InputError(fmt::format("this build reads up to version {} of the format, not {}",
                                        newest, version.dump()));
    }
    take(json);
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    throw sim::InputError(
        fmt::format("it is damaged, or not ours:{}", cause.substr(cause.find(']') + 1)))
        .in_file(file.string());
  } catch (const sim::InputError& error) {
    throw error.in_file(file.string());
  }
}

}  // namespace stalemate::fuzz
