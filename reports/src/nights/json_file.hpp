#pragma once

#include <fmt/core.h>

#include "json.hpp"
#include "stalemate/fuzz/files.hpp"
#include "stalemate/sim/plan/input_error.hpp"

namespace stalemate::reports {

/// Hands a versioned JSON file to `take`. Whatever is wrong with it becomes an InputError that
/// names the file.
template <class Take>
void read_json_file(const std::filesystem::path& file, int version, Take take) {
  // Copying or printing a value recurses, and ours are never deeper than five.
  const auto limit_depth = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth > 20) throw sim::InputError("it is nested too deeply");
    return true;
  };
  const std::string text = fuzz::read_file(file);
  try {
    const Json json = Json::parse(text, limit_depth);
    if (json.at("version") != version) {
      throw sim::InputError(fmt::format("this build reads version {} of the format, not {}",
                                        version, json["version"].dump()));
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

}  // namespace stalemate::reports
