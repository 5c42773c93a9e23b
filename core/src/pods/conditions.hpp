#pragma once

#include <algorithm>
#include <vector>

#include "stalemate/records/pods.hpp"

namespace stalemate::core {

/// Stamps `next` and puts it in the place of the condition of its type. Unless it is to `renew` the
/// time, it leaves alone one that says the same.
inline void set_condition(std::vector<Condition>& conditions, Condition next, WallTime now,
                          bool renew = false) {
  // A manifest has whole seconds, and what is read from one must equal what was stored.
  next.updated = next.changed = std::chrono::floor<std::chrono::seconds>(now);
  const auto old = std::ranges::find(conditions, next.type, &Condition::type);
  if (old == conditions.end()) return conditions.push_back(std::move(next));
  if (old->status == next.status) next.changed = old->changed;
  if (renew || old->status != next.status || old->reason != next.reason ||
      old->message != next.message)
    *old = std::move(next);
}

}  // namespace stalemate::core
