#include "stalemate/api/gateway.hpp"

namespace stalemate::api {

/// A wait that a timer ends, which is the one way into a process that needs no sender.
class Gateway::Doorbell : public Wait {
 public:
  explicit Doorbell(Gateway& gateway) : Wait(gateway.process_), gateway_(gateway) {}
  void await_suspend(std::coroutine_handle<> coroutine) {
    gateway_.asleep_ = park(coroutine, forever);
  }
  void await_resume() const {}

 private:
  Gateway& gateway_;
};

Gateway::Gateway(Process& process, std::unique_ptr<Front> front, Refuse refuse)
    : process_(process), front_(std::move(front)), refuse_(refuse) {
  process.spawn(attend());
}

Gateway::~Gateway() {
  for (const Visit& visit : visits_) visit.call->abort();
}

void Gateway::admit(std::shared_ptr<HttpCall> call) {
  const auto visit = visits_.insert(visits_.end(), {std::move(call)});
  waiting_.push_back(visit);
  ring();
}

void Gateway::ring() {
  if (asleep_) process_.ports().start_timer(0s, std::exchange(asleep_, {}));
}

void Gateway::end(Visits::iterator visit) {
  if (std::exchange(visit->is_over, true)) return;
  visit->call->on_gone = nullptr;
  if (on_ended) on_ended(*visit->call);
  over_.push_back(visit);
  ring();
}

Task<> Gateway::attend() {
  for (;;) {
    for (const Visits::iterator visit : std::exchange(over_, {})) visits_.erase(visit);
    if (waiting_.empty()) {
      co_await Doorbell(*this);
      continue;
    }
    const Visits::iterator visit = waiting_.front();
    waiting_.pop_front();
    visit->scope = std::make_unique<Scope>(process_);
    visit->scope->spawn(serve(visit));
    // With no delay on the links, that lets a write finish before the next begins. In lockstep,
    // many clients that edit one object would lose race after race.
    if (!waiting_.empty()) co_await process_.sleep(1us);
  }
}

Task<> Gateway::serve(Visits::iterator visit) {
  HttpCall& call = *visit->call;
  if (!call.is_gone()) {
    call.on_gone = [this, visit] { end(visit); };
    try {
      co_await front_->handle(&call);
    } catch (const std::exception& failure) {
      call.respond(refuse_(500, failure.what()));
    }
    call.finish();
  }
  end(visit);
}

}  // namespace stalemate::api
