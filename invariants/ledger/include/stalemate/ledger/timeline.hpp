#pragma once

#include <algorithm>
#include <vector>

#include "stalemate/runtime/time.hpp"

namespace stalemate::ledger {

/// A value through time.
template <class T>
class Timeline {
 public:
  explicit Timeline(T initial = {}) : changes_{{Instant::min(), initial}} {}

  /// From `time` on. This overrules what had been set for later.
  void set(Instant time, T value) {
    while (changes_.back().first >= time) changes_.pop_back();
    if (changes_.back().second != value) changes_.emplace_back(time, value);
  }
  /// Adds `amount` to the value from `from` up to `until`.
  void add(Instant from, Instant until, T amount) {
    for (const Instant time : {from, until}) {
      const auto next = std::ranges::upper_bound(changes_, time, {}, &Change::first);
      if (std::prev(next)->first != time) changes_.insert(next, {time, std::prev(next)->second});
    }
    for (auto& [time, value] : changes_) {
      if (time >= from && time < until) value += amount;
    }
  }
  T at(Instant time) const {
    return std::prev(std::ranges::upper_bound(changes_, time, {}, &Change::first))->second;
  }
  T latest() const { return changes_.back().second; }
  void add_times_to(std::vector<Instant>& times) const {
    for (const Change& change : changes_) times.push_back(change.first);
  }

 private:
  using Change = std::pair<Instant, T>;

  std::vector<Change> changes_;
};

}  // namespace stalemate::ledger
