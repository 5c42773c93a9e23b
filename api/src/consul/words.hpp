#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "stalemate/records/catalog.hpp"
#include "stalemate/runtime/time.hpp"

// Single values, as Consul spells them. Each parser gives nothing for text of another form.
namespace stalemate::api::consul {

/// Go's form, such as "1m30s" or "-1.5h". It is rounded up to a microsecond.
std::optional<Duration> parse_duration(std::string_view text);
Duration from_nanoseconds(long double count);
/// Such as "1m0s".
std::string duration_text(Duration duration);
std::optional<bool> parse_flag(std::string_view text);
std::optional<core::CheckStatus> parse_status(std::string_view text);
std::optional<core::NodeId> parse_node_id(std::string_view text);

}  // namespace stalemate::api::consul
