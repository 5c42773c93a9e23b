#pragma once

#include <functional>
#include <span>
#include <vector>

#include "stalemate/runtime/ports.hpp"

namespace stalemate::sim {

struct Event;

/// A request as it leaves its caller.
struct SentCall {
  Address from;
  Address to;
  const Message& request;
  /// For a listener that keeps the request.
  const MessagePtr& owner;
};

/// A request as its server answers it. The answer may yet be lost.
struct AnsweredCall {
  Address server;
  const IncomingCall& call;
  const Answer& answer;
};

/// A fault as it changes what would have happened.
struct Strike {
  std::string_view verb;
  /// The call or stream that it hit. Null if it hit a host.
  const Message* request;
};

/// All the records of one type that a process has after a start. They are borrowed.
struct Recovery {
  Address process;
  const RecordType* type;
  std::span<const void* const> records;
};

/// Tells triggers, ledgers and checkers what happens, as it happens. Listeners are called in the
/// order that they subscribed, in the middle of an event: they may look, but must not act.
class Feed {
 public:
  template <class Record, class Listener>
  void on_change(Listener listener) {
    listeners_of(&record_type<Record>).emplace_back([listener](const Change& change) {
      listener(ChangeOf<Record>{static_cast<const Record*>(change.before),
                                static_cast<const Record*>(change.after), change.holder,
                                change.writer});
    });
  }
  /// `listener` takes the process's address and a vector of pointers to the records.
  template <class Record, class Listener>
  void on_recovery(Listener listener) {
    recovery_listeners_.emplace_back([listener](const Recovery& recovery) {
      if (recovery.type != &record_type<Record>) return;
      std::vector<const Record*> records;
      records.reserve(recovery.records.size());
      for (const void* each : recovery.records) records.push_back(static_cast<const Record*>(each));
      listener(recovery.process, records);
    });
  }
  void on_any_change(std::function<void(const Change&)> listener);
  void on_call(std::function<void(const SentCall&)> listener);
  void on_answer(std::function<void(const AnsweredCall&)> listener);
  void on_strike(std::function<void(const Strike&)> listener);
  /// Each message, timer and disk operation, as it comes to its process.
  void on_event(std::function<void(const Event&)> listener);

  /// Runs once, when the present event is over and state is whole again. It may act.
  void after_event(std::function<void()> work) { deferred_.push_back(std::move(work)); }

  void publish(const Change& change) const;
  /// For the world's own records, which no process holds.
  template <class Record>
  void publish(const Record* before, const Record* after, Origin writer = {}) const {
    publish(Change{{before, after, Address::nobody, writer}, &record_type<Record>});
  }
  void publish(const Recovery& recovery) const {
    for (const auto& listener : recovery_listeners_) listener(recovery);
  }
  void publish(const SentCall& call) const {
    for (const auto& listener : call_listeners_) listener(call);
  }
  void publish(const AnsweredCall& call) const {
    for (const auto& listener : answer_listeners_) listener(call);
  }
  void publish(const Strike& strike) const {
    for (const auto& listener : strike_listeners_) listener(strike);
  }
  void publish(const Event& event) const {
    for (const auto& listener : event_listeners_) listener(event);
  }
  void end_event() {
    if (!deferred_.empty()) run_deferred();
  }

 private:
  using ChangeListeners = std::vector<std::function<void(const Change&)>>;

  ChangeListeners& listeners_of(const RecordType* type);
  void run_deferred();

  std::vector<std::pair<const RecordType*, ChangeListeners>> by_type_;
  ChangeListeners any_change_;
  std::vector<std::function<void(const Recovery&)>> recovery_listeners_;
  std::vector<std::function<void(const SentCall&)>> call_listeners_;
  std::vector<std::function<void(const AnsweredCall&)>> answer_listeners_;
  std::vector<std::function<void(const Strike&)>> strike_listeners_;
  std::vector<std::function<void(const Event&)>> event_listeners_;
  std::vector<std::function<void()>> deferred_;
};

}  // namespace stalemate::sim
