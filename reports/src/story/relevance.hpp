// What a story must tell and what it must not, before the rest is ranked. Each function keeps the
// facts in order of their first events.
#pragma once

#include "story/facts.hpp"

namespace stalemate::reports {

/// Drops each conflict after which the same call succeeded, and each stale read that led to no
/// write and was followed by a fresh one. Controllers meet both all the time.
void drop_harmless(std::vector<Fact>& facts, const sim::Trace& trace,
                   const sim::Violation& violation);

/// Adds, for each of these steps that is a fault on messages, the strike that matters most.
void add_strikes(std::vector<Fact>& facts, const sim::Trace& trace, const sim::Plan& plan,
                 const std::set<std::size_t>& steps, const sim::Violation& violation);

/// Where no write did the harm, something was left undone. This adds the last time that a process
/// had one of the violation's records in hand.
void add_last_pass(std::vector<Fact>& facts, const sim::Violation& violation);

}  // namespace stalemate::reports
