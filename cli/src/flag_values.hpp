#pragma once

#include <cstdint>
#include <limits>
#include <string_view>

#include "stalemate/fuzz/campaign.hpp"

/// Stricter than CLI11, which reads "-1" as a huge count and "010" as eight. They throw InputError.
namespace stalemate::cli {

std::uint64_t parse_number(std::string_view text, std::uint64_t least,
                           std::uint64_t most = std::numeric_limits<std::uint64_t>::max());
Duration parse_time_limit(std::string_view text);
fuzz::Shard parse_shard(std::string_view text);

}  // namespace stalemate::cli
