#include "stalemate/core/objects/work_queue.hpp"

#include "stalemate/core/objects/probes.hpp"

namespace stalemate::core {

WorkQueue::WorkQueue(Process& process, std::size_t workers, Sync sync)
    : process_(process), workers_(workers), sync_(std::move(sync)) {}

void WorkQueue::start_after(std::vector<Informer*> informers) {
  process_.spawn(start_when_filled(std::move(informers)));
}

Task<> WorkQueue::start_when_filled(std::vector<Informer*> informers) {
  for (Informer* informer : informers) co_await informer->filled();
  idle_workers_ = workers_;
  dispatch();
}

void WorkQueue::add(const ObjectKey& key) {
  want(entries_.try_emplace(key).first);
}

void WorkQueue::want(Entries::iterator entry) {
  if (std::exchange(entry->second.wanted, true) || entry->second.running) return;
  waiting_.push_back(entry);
  dispatch();
}

void WorkQueue::dispatch() {
  for (; idle_workers_ > 0 && !waiting_.empty(); --idle_workers_) {
    process_.spawn(run(waiting_.front()));
    waiting_.pop_front();
  }
}

Task<> WorkQueue::run(Entries::iterator entry) {
  Entry& state = entry->second;
  state.wanted = false;
  state.running = true;
  const Status synced = co_await sync_(entry->first);
  state.running = false;

  if (synced) {
    state.backoff.reset();
  } else {
    if (!std::exchange(state.retry_pending, true)) process_.spawn(retry(entry));
  }
  if (state.wanted) {
    waiting_.push_back(entry);
  } else if (!state.retry_pending) {
    entries_.erase(entry);
  }
  ++idle_workers_;
  dispatch();
}

Task<> WorkQueue::retry(Entries::iterator entry) {
  process_.reach(probe::sync_retried);
  co_await process_.sleep(entry->second.backoff.next());
  entry->second.retry_pending = false;
  want(entry);
}

}  // namespace stalemate::core
