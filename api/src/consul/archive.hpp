#pragma once

#include <string>
#include <string_view>

#include "stalemate/runtime/result.hpp"

// The wrapping that the consul command expects of a snapshot: a gzipped tar of meta.json, state.bin
// and SHA256SUMS, with nothing after the tar's two closing blocks.
namespace stalemate::api::consul {

/// An archive may unpack to this much, so that a small body cannot take all memory.
inline constexpr std::size_t largest_unpacked_snapshot = 128 << 20;

std::string pack_snapshot(std::string_view meta, std::string_view state);
/// Gives state.bin, once the sums have been verified. Fails with `corrupt`.
Result<std::string> unpack_snapshot(std::string_view archive);

}  // namespace stalemate::api::consul
