#include "pods/alarms.hpp"

#include <algorithm>

#include "stalemate/records/pods.hpp"

namespace stalemate::core {

void Alarms::set(const ObjectKey& key, Instant time) {
  const auto [entry, is_new] = earliest_.try_emplace(key, time);
  if (!is_new && entry->second <= time) return;
  entry->second = time;
  process_.spawn(ring(key, time));
}

bool Alarms::has_passed(const ObjectKey& key, WallTime since, std::int64_t seconds) {
  constexpr std::int64_t a_century = 100LL * 365 * 24 * 3600;
  const Duration left =
      since + std::chrono::seconds(std::min(seconds, a_century)) - process_.wall_time();
  if (left > 0s) set(key, process_.now() + std::min(left, longest_backoff));
  return left <= 0s;
}

Task<> Alarms::ring(ObjectKey key, Instant time) {
  co_await process_.sleep(std::max<Duration>(time - process_.now(), 0s));
  const auto entry = earliest_.find(key);
  if (entry == earliest_.end() || entry->second != time) co_return;
  earliest_.erase(entry);
  queue_.add(key);
}

Instant ready_since(const Object& pod, const Process& process) {
  return process.now() -
         std::max<Duration>(process.wall_time() - pod.status.as<PodStatus>().changed, 0s);
}

}  // namespace stalemate::core
