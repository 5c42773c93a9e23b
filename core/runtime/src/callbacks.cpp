#include "stalemate/runtime/callbacks.hpp"

namespace stalemate {
namespace {

Task<> write_durably(Process* process, std::string key, std::string bytes) {
  co_await process->write_disk(std::move(key), std::move(bytes));
}

}  // namespace

struct Callbacks::Alarm {
  Signal changed;
  bool cancelled = false;
};

void Callbacks::Timer::cancel() const {
  const auto alarm = alarm_.lock();
  if (!alarm) return;
  alarm->cancelled = true;
  alarm->changed.notify();
}

Callbacks::Timer Callbacks::after(Duration delay, std::function<void()> callback) {
  auto alarm = std::make_shared<Alarm>(Alarm{Signal(process_)});
  Timer timer;
  timer.alarm_ = alarm;
  // A timer is the process's own work, whichever request set it.
  scope_.spawn(ring(std::move(alarm), delay, std::move(callback)));
  return timer;
}

void Callbacks::write_disk(std::string key, std::string bytes, std::function<void()> on_durable) {
  then(write_durably(&process_, std::move(key), std::move(bytes)), std::move(on_durable));
}

Task<> Callbacks::ring(std::shared_ptr<Alarm> alarm, Duration delay,
                       std::function<void()> callback) {
  if (!alarm->cancelled) co_await alarm->changed.wait(delay);
  if (!alarm->cancelled) callback();
}

Task<> Callbacks::read(Stream stream, std::function<void(const Answer&)> on_input) {
  for (;;) {
    const Answer input = co_await stream.next();
    on_input(input);
    if (!input) break;
  }
}

}  // namespace stalemate
