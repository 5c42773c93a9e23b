#pragma once

#include <algorithm>
#include <memory>
#include <string>

#include <fmt/format.h>

#include "stalemate/invariants/check.hpp"
#include "stalemate/sim/kernel/feed.hpp"

namespace stalemate::invariants {

/// The base of our checkers.
class LedgerChecker : public sim::Checker {
 public:
  LedgerChecker(const ledger::Ledger& ledger, sim::Referee& referee)
      : ledger_(ledger), referee_(referee) {}

 protected:
  const ledger::Ledger& ledger() const { return ledger_; }
  sim::Referee& referee() const { return referee_; }
  const sim::Conditions& conditions() const { return referee_.conditions(); }

  /// Calls a member for each change to one type of record.
  template <class Self, class Record>
  void watch(void (Self::*on_change)(const ChangeOf<Record>&)) {
    referee_.feed().on_change<Record>([this, on_change](const ChangeOf<Record>& change) {
      (static_cast<Self*>(this)->*on_change)(change);
    });
  }

  /// Whether a fault that is still on may keep any of these processes from its work. The reports
  /// then list the check as excused.
  template <class Addresses = std::initializer_list<Address>>
  bool any_hindered(const Addresses& processes) const {
    return std::ranges::any_of(processes, [&](Address one) { return referee_.excuses(one); });
  }

  /// Whether a fault has struck any of them, and it has not yet had its time to recover.
  template <class Addresses = std::initializer_list<Address>>
  bool any_disturbed(const Addresses& processes) const {
    return std::ranges::any_of(processes, [&](Address one) { return referee_.is_disturbed(one); });
  }

 private:
  const ledger::Ledger& ledger_;
  sim::Referee& referee_;
};

template <class SomeChecker>
std::unique_ptr<sim::Checker> make(const ledger::Ledger& ledger, sim::Referee& referee) {
  return std::make_unique<SomeChecker>(ledger, referee);
}

/// A record's entry in Violation::keys.
template <class Record>
std::string key_of(const Record& record) {
  return fmt::format("{} {}", Record::table, record.key_text());
}

}  // namespace stalemate::invariants
