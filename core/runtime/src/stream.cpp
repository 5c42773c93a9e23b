#include "stalemate/runtime/stream.hpp"

#include "stalemate/runtime/process.hpp"

namespace stalemate {

Stream::Stream(Process& process, StreamId id) : state_(std::make_unique<State>(process, id)) {
  process.streams_.emplace(id, state_.get());
}

Stream::Stream(Stream&& other) noexcept = default;

Stream::~Stream() {
  if (!state_) return;
  close({Code::interrupted, "stream closed"});
  state_->process.streams_.erase(state_->id);
}

void Stream::send(MessagePtr message) {
  if (state_->end || state_->process.closed()) return;
  state_->process.ports().send(state_->id, std::move(message));
}

void Stream::close(Error reason) {
  if (state_->end || state_->process.closed()) return;
  state_->end = reason;
  state_->process.wake(state_->reader);
  state_->process.ports().close_stream(state_->id, std::move(reason));
}

Stream::Awaiter::Awaiter(State& state, Duration timeout)
    : Wait(state.process), state_(state), timeout_(timeout) {}

bool Stream::Awaiter::await_ready() const {
  return !state_.inbox.empty() || state_.end.has_value();
}

void Stream::Awaiter::await_suspend(std::coroutine_handle<> coroutine) {
  state_.reader = park(coroutine, timeout_);
}

Answer Stream::Awaiter::await_resume() {
  if (state_.inbox.empty()) return state_.end.value_or(Error{Code::timeout, "stream silent"});
  MessagePtr message = std::move(state_.inbox[state_.taken++]);
  if (state_.taken == state_.inbox.size()) {
    state_.inbox.clear();
    state_.taken = 0;
  }
  return message;
}

}  // namespace stalemate
