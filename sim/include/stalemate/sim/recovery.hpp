#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "stalemate/sim/kernel/disk.hpp"
#include "stalemate/sim/stage.hpp"
#include "stalemate/sim/world_type.hpp"

namespace stalemate::sim {

/// For a process that publishes each change in the event in which it becomes durable.
struct SameRecord {
  template <class Record>
  bool operator()(const Record* acknowledged, const Record* recovered) const {
    return acknowledged != nullptr && recovered != nullptr && *acknowledged == *recovered;
  }
};

namespace detail {

template <class Record, class Fits>
class RecoveryChecker : public Checker {
 public:
  RecoveryChecker(Stage& stage, Referee& referee, Fits fits)
      : stage_(stage), referee_(referee), fits_(std::move(fits)) {
    referee.feed().on_change<Record>([this](const ChangeOf<Record>& change) { on_change(change); });
    referee.feed().on_recovery<Record>(
        [this](Address process, const auto& records) { on_recovery(process, records); });
  }

 private:
  using Records = std::map<std::string, Record>;

  /// A process owes nothing of what was on a disk that has been taken from it.
  Records& acknowledged_by(Address process) {
    return acknowledged_[{process, stage_.simulation().host(process).disk().wipes()}];
  }

  void on_change(const ChangeOf<Record>& change) {
    if (change.holder == Address::nobody) return;
    Records& records = acknowledged_by(change.holder);
    records.erase(change.latest()->key_text());
    if (change.after != nullptr) records.emplace(change.after->key_text(), *change.after);
  }

  void on_recovery(Address process, const std::vector<const Record*>& found) {
    Records& acknowledged = acknowledged_by(process);
    Records recovered;
    for (const Record* record : found) recovered.emplace(record->key_text(), *record);
    for (const auto& [key, record] : acknowledged) {
      const auto same = recovered.find(key);
      compare(key, &record, same != recovered.end() ? &same->second : nullptr);
    }
    for (const auto& [key, record] : recovered) {
      if (!acknowledged.contains(key)) compare(key, nullptr, &record);
    }
    acknowledged = std::move(recovered);
  }

  void compare(const std::string& key, const Record* acknowledged, const Record* recovered) {
    referee_.premise_held();
    if (fits_(acknowledged, recovered)) return;
    const auto text = [](const Record* record) {
      return record != nullptr ? record->describe() : std::string("none");
    };
    const char* what = "a restart changed a record that had been acknowledged";
    if (recovered == nullptr) what = "a restart lost a record that had been acknowledged";
    if (acknowledged == nullptr) what = "a restart brought up a record that should not be there";
    referee_.report(
        {what, {fmt::format("{} {}", Record::table, key)}, text(acknowledged), text(recovered)});
  }

  Stage& stage_;
  Referee& referee_;
  Fits fits_;
  std::map<std::pair<Address, int>, Records> acknowledged_;
};

}  // namespace detail

/// Declares the invariant that a restart loses nothing. Each change to such a record that a process
/// publishes counts as acknowledged, and is compared with what the process gives to
/// Process::recovered after its next start.
///
/// `fits` takes the acknowledged record and the recovered one, of which one may be null. Give your
/// own if a write that was never acknowledged may survive.
template <class Record, class Fits = SameRecord>
void check_recovery(WorldType& world, std::string name, std::string doc, Fits fits = {}) {
  const auto make = [fits](Stage& stage, Referee& referee) {
    return std::make_unique<detail::RecoveryChecker<Record, Fits>>(stage, referee, fits);
  };
  world.invariants.push_back(
      {.name = std::move(name), .doc = std::move(doc), .make = make, .states_premise = true});
}

}  // namespace stalemate::sim
