#pragma once

#include <deque>
#include <functional>
#include <map>
#include <unordered_map>

#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>

#include "stalemate/runtime/ids.hpp"
#include "stalemate/runtime/time.hpp"

namespace stalemate::live {

/// Runs deliveries in the order of their posting, now or at a time, on an io_context.
class DeliveryQueue {
 public:
  using Delivery = std::function<void()>;

  explicit DeliveryQueue(boost::asio::io_context& io) : io_(io), alarm_(io) {}

  static Instant now();

  void post(Delivery delivery);
  TimerId post_after(Duration delay, Delivery delivery);
  void cancel(TimerId timer);

 private:
  void schedule_round();
  void deliver();
  void set_alarm();
  void on_alarm();

  boost::asio::io_context& io_;
  std::deque<Delivery> due_;
  bool round_scheduled_ = false;

  /// Nearly every timer is a call's timeout, and is cancelled. So they share one of Asio's.
  boost::asio::steady_timer alarm_;
  Instant alarm_time_ = Instant::max();
  std::map<std::pair<Instant, std::uint64_t>, Delivery> timers_;
  std::unordered_map<std::uint64_t, Instant> times_;  // Never iterated.
  std::uint64_t timers_started_ = 0;
};

}  // namespace stalemate::live
