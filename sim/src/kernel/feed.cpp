#include "stalemate/sim/kernel/feed.hpp"

namespace stalemate::sim {

void Feed::on_any_change(std::function<void(const Change&)> listener) {
  any_change_.push_back(std::move(listener));
}

void Feed::on_call(std::function<void(const SentCall&)> listener) {
  call_listeners_.push_back(std::move(listener));
}

void Feed::on_answer(std::function<void(const AnsweredCall&)> listener) {
  answer_listeners_.push_back(std::move(listener));
}

void Feed::on_strike(std::function<void(const Strike&)> listener) {
  strike_listeners_.push_back(std::move(listener));
}

void Feed::on_event(std::function<void(const Event&)> listener) {
  event_listeners_.push_back(std::move(listener));
}

Feed::ChangeListeners& Feed::listeners_of(const RecordType* type) {
  for (auto& [subscribed, listeners] : by_type_) {
    if (subscribed == type) return listeners;
  }
  return by_type_.emplace_back(type, ChangeListeners()).second;
}

void Feed::publish(const Change& change) const {
  for (const auto& [type, listeners] : by_type_) {
    if (type != change.type) continue;
    for (const auto& listener : listeners) listener(change);
    break;
  }
  for (const auto& listener : any_change_) listener(change);
}

void Feed::run_deferred() {
  while (!deferred_.empty()) {
    for (const auto& work : std::exchange(deferred_, {})) work();
  }
}

}  // namespace stalemate::sim
