#pragma once

#include <deque>

#include "stalemate/records/object_requests.hpp"

namespace stalemate::core {

/// The latest changes to a store, from which a watch resumes and a list goes back in time.
class WatchHistory {
 public:
  static constexpr std::size_t most_events = 1000;
  /// Of the objects as they were before those changes, which nothing else keeps alive.
  static constexpr std::size_t most_bytes = 16 << 20;

  /// Forgets everything up to this version.
  void restart_at(Version version);
  /// Takes the WatchEvent of the next version.
  void add(MessagePtr event);

  /// Whether it has every change after this version.
  bool reaches(Version version) const { return version >= start_; }

  /// The version is one that it reaches.
  template <class Visit>
  void for_each_after(Version version, std::string_view kind, Visit visit) const {
    for (std::size_t i = version - start_; i < events_.size(); ++i) {
      if (events_[i]->subject().kind == kind) visit(events_[i]);
    }
  }

  /// Takes all the present objects of a kind back to a version that it reaches.
  ObjectsByName rewind(ObjectsByName objects, std::string_view kind, Version version) const;

 private:
  /// One for each version after `start_`.
  std::deque<MessagePtr> events_;
  Version start_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace stalemate::core
