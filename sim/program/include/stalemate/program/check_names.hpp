#pragma once

#include <string_view>

#include "stalemate/sim/run.hpp"

namespace stalemate::program::check {

inline constexpr std::string_view keeps_running = "keeps-running";
inline constexpr std::string_view wanted_not_removed = "wanted-not-removed";
inline constexpr std::string_view deletion_completes = "deletion-completes";
inline constexpr std::string_view restart = "restart-changes-nothing";
inline constexpr std::string_view twin = sim::twin_alarm;
inline constexpr std::string_view fresh_start = "fresh-start";
inline constexpr std::string_view goes_quiet = "goes-quiet";

}  // namespace stalemate::program::check
