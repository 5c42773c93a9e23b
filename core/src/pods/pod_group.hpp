#pragma once

#include <map>
#include <set>
#include <string>
#include <tuple>

#include "stalemate/records/pods.hpp"
#include "stalemate/runtime/process.hpp"

namespace stalemate::core {

/// The pods of one owner, kept in the forms that a sync asks for. A change to one pod costs about
/// the same however many there are.
class PodGroup {
 public:
  /// Whether it is tracked, is on a node, runs and is ready, its deletion cost, how long it has
  /// been ready and has existed, and its name.
  using Worth = std::tuple<bool, bool, bool, bool, int, Duration, Duration, std::string>;

  void add(const ObjectPtr& pod, const Process& process);
  void remove(const Object& pod);
  bool empty() const { return size_ == 0; }

  /// Those that have neither ended nor been deleted. The first is the least loss.
  const std::map<Worth, ObjectPtr>& active() const { return active_; }
  int active_count() const { return static_cast<int>(active_.size()); }
  /// The same pods by their labels, apart from a Job's completion index.
  const std::map<Labels, ObjectsByName>& by_labels() const { return by_labels_; }
  /// The other pods that have the finalizer of Jobs.
  const std::map<Uid, ObjectPtr>& tracked_inactive() const { return tracked_inactive_; }
  /// When each active pod that is ready became so.
  const std::multiset<Instant>& ready_times() const { return ready_times_; }
  /// Those that are being deleted, and have yet to stop.
  int terminating() const { return terminating_; }

 private:
  std::size_t size_ = 0;
  std::map<Worth, ObjectPtr> active_;
  std::map<Labels, ObjectsByName> by_labels_;
  std::map<Uid, ObjectPtr> tracked_inactive_;
  std::multiset<Instant> ready_times_;
  std::map<Uid, Instant> ready_time_of_;
  int terminating_ = 0;
};

inline bool is_terminating(const Object& pod) {
  return pod.in_grace_period && !pod.status.as<PodStatus>().finished();
}

}  // namespace stalemate::core
