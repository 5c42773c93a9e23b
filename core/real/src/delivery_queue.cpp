#include "delivery_queue.hpp"

#include <boost/asio/post.hpp>

namespace stalemate::live {
namespace {

/// A round takes in what its deliveries post, but processes that chatter for ever must not keep
/// timers and sockets waiting. An HTTP request waits for a round at each of its dozen steps.
constexpr int longest_round = 100;

/// A longer delay would overflow the steady clock's nanoseconds.
constexpr Duration longest_delay = 24h * 365 * 100;

}  // namespace

Instant DeliveryQueue::now() {
  return Instant(
      std::chrono::duration_cast<Duration>(std::chrono::steady_clock::now().time_since_epoch()));
}

void DeliveryQueue::post(Delivery delivery) {
  due_.push_back(std::move(delivery));
  schedule_round();
}

void DeliveryQueue::schedule_round() {
  if (!std::exchange(round_scheduled_, true)) boost::asio::post(io_, [this] { deliver(); });
}

void DeliveryQueue::deliver() {
  round_scheduled_ = false;
  if (due_.empty()) return;
  // First, so that the rest is still delivered after an exception.
  schedule_round();
  for (int count = 0; count < longest_round && !due_.empty(); ++count) {
    const Delivery delivery = std::move(due_.front());
    due_.pop_front();
    delivery();
  }
}

TimerId DeliveryQueue::post_after(Duration delay, Delivery delivery) {
  const std::uint64_t number = ++timers_started_;
  const Instant time = now() + std::min(delay, longest_delay);
  timers_.emplace(std::pair(time, number), std::move(delivery));
  times_.emplace(number, time);
  set_alarm();
  return {static_cast<std::uint32_t>(number), static_cast<std::uint32_t>(number >> 32U) + 1};
}

void DeliveryQueue::cancel(TimerId timer) {
  const std::uint64_t number = std::uint64_t{timer.generation - 1} << 32U | timer.slot;
  if (const auto time = times_.extract(number)) timers_.erase({time.mapped(), number});
}

void DeliveryQueue::set_alarm() {
  if (timers_.empty() || timers_.begin()->first.first >= alarm_time_) return;
  alarm_time_ = timers_.begin()->first.first;
  alarm_.expires_at(std::chrono::steady_clock::time_point(alarm_time_.time_since_epoch()));
  alarm_.async_wait([this](const boost::system::error_code& replaced) {
    if (!replaced) on_alarm();
  });
}

void DeliveryQueue::on_alarm() {
  alarm_time_ = Instant::max();
  for (const Instant time = now(); !timers_.empty() && timers_.begin()->first.first <= time;) {
    auto timer = timers_.extract(timers_.begin());
    times_.erase(timer.key().second);
    post(std::move(timer.mapped()));
  }
  set_alarm();
}

}  // namespace stalemate::live
