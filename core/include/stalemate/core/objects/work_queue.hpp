#pragma once

#include <deque>
#include <functional>
#include <map>

#include "stalemate/core/objects/informer.hpp"
#include "stalemate/runtime/backoff.hpp"

namespace stalemate::core {

/// Runs a sync for each key that is added, first come first served. Quick changes collapse into one
/// sync, one key never runs twice at once, and a failed sync is retried with backoff.
class WorkQueue {
 public:
  using Sync = std::function<Task<Status>(ObjectKey)>;

  WorkQueue(Process& process, std::size_t workers, Sync sync);

  /// Nothing runs until all of these have filled. They outlive the queue's tasks.
  void start_after(std::vector<Informer*> informers);
  void add(const ObjectKey& key);

 private:
  struct Entry {
    bool wanted = false;
    bool running = false;
    bool retry_pending = false;
    Backoff backoff{5ms};
  };
  using Entries = std::map<ObjectKey, Entry>;

  Task<> start_when_filled(std::vector<Informer*> informers);
  void want(Entries::iterator entry);
  void dispatch();
  Task<> run(Entries::iterator entry);
  Task<> retry(Entries::iterator entry);

  Process& process_;
  std::size_t workers_;
  std::size_t idle_workers_ = 0;
  Sync sync_;
  Entries entries_;
  std::deque<Entries::iterator> waiting_;
};

}  // namespace stalemate::core
