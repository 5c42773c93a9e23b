#include "stalemate/api/gateway.hpp"

namespace stalemate::api {

/// A wait that a timer ends, which is the one way into a process that needs no sender.
class Gateway::Wakeup : public Wait {
 public:
  explicit Wakeup(Gateway& gateway) : Wait(gateway.process_), gateway_(gateway) {}
  void await_suspend(std::coroutine_handle<> coroutine) {
    gateway_.asleep_ = park(coroutine, forever);
  }
  void await_resume() const {}

 private:
  Gateway& gateway_;
};

Gateway::Gateway(Process& process, std::unique_ptr<Front> front, Refuse refuse)
    : process_(process), front_(std::move(front)), refuse_(refuse) {
  process.spawn(dispatch());
}

Gateway::~Gateway() {
  for (const ActiveCall& active : calls_) active.call->abort();
}

void Gateway::admit(std::shared_ptr<HttpCall> call) {
  const auto active = calls_.insert(calls_.end(), {std::move(call)});
  waiting_.push_back(active);
  wake();
}

void Gateway::wake() {
  if (asleep_) process_.ports().start_timer(0s, std::exchange(asleep_, {}));
}

void Gateway::end(ActiveCalls::iterator active) {
  if (std::exchange(active->is_over, true)) return;
  active->call->on_gone = nullptr;
  if (on_ended) on_ended(*active->call);
  over_.push_back(active);
  wake();
}

Task<> Gateway::dispatch() {
  for (;;) {
    for (const ActiveCalls::iterator active : std::exchange(over_, {})) calls_.erase(active);
    if (waiting_.empty()) {
      co_await Wakeup(*this);
      continue;
    }
    const ActiveCalls::iterator active = waiting_.front();
    waiting_.pop_front();
    active->scope = std::make_unique<Scope>(process_);
    active->scope->spawn(serve(active));
    // With no delay on the links, that lets a write finish before the next begins. In lockstep,
    // many clients that edit one object would lose race after race.
    if (!waiting_.empty()) co_await process_.sleep(1us);
  }
}

Task<> Gateway::serve(ActiveCalls::iterator active) {
  HttpCall& call = *active->call;
  if (!call.is_gone()) {
    call.on_gone = [this, active] { end(active); };
    try {
      co_await front_->handle(&call);
    } catch (const std::exception& failure) {
      call.respond(refuse_(500, failure.what()));
    }
    call.finish();
  }
  end(active);
}

}  // namespace stalemate::api
