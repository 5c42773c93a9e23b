#pragma once

#include <string>

#include "story/copies.hpp"

// A record describes itself in clauses with "; " between them. These put such text into sentences.
namespace stalemate::reports {

/// Such as "Pod default/web-0" or "node n1".
std::string record_name(std::string_view table, std::string_view key);

std::string write_phrase(const sim::TraceNote& change);
std::string read_phrase(std::string_view table, const sim::TraceNote& read);
std::string stale_read_phrase(std::string_view table, const Lag& lag);

/// The clauses of a description.
std::vector<std::string_view> clauses_of(std::string_view description);

/// Such as "12.345s".
std::string time_text(Instant time);

}  // namespace stalemate::reports
