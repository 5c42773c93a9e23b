#pragma once

#include <cstdint>

#include "stalemate/runtime/time.hpp"

// What the parts share.
namespace stalemate::world {

/// For the calls of verbs. It is longer than any server takes to give up on the log, so that the
/// user hears the reason.
inline constexpr Duration user_timeout = 10s;

/// Whether a part runs in a scenario whose `world` does not name it.
enum class Presence : std::uint8_t { always, when_named };

}  // namespace stalemate::world
