#include "stalemate/core/objects/watch_history.hpp"

namespace stalemate::core {
namespace {

std::size_t bytes_held_by(const Message& event) {
  const ObjectPtr& before = event.as<WatchEvent>()->before;
  return before ? before->size.bytes + before->managed_fields.text().size() : 0;
}

}  // namespace

void WatchHistory::restart_at(Version version) {
  events_.clear();
  start_ = version;
  bytes_ = 0;
}

void WatchHistory::add(MessagePtr event) {
  bytes_ += bytes_held_by(*event);
  events_.push_back(std::move(event));
  while (events_.size() > most_events || bytes_ > most_bytes) {
    bytes_ -= bytes_held_by(*events_.front());
    events_.pop_front();
    ++start_;
  }
}

ObjectsByName WatchHistory::rewind(ObjectsByName objects, std::string_view kind,
                                   Version version) const {
  for (std::size_t i = events_.size(); i > version - start_; --i) {
    const WatchEvent& event = *events_[i - 1]->as<WatchEvent>();
    if (event.key().kind != kind) continue;
    if (event.before) {
      objects[event.key().name] = event.before;
    } else {
      objects.erase(event.key().name);
    }
  }
  return objects;
}

}  // namespace stalemate::core
