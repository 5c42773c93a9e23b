#include "statefulsets/pod_table.hpp"

#include <charconv>
#include <utility>

#include <fmt/format.h>

#include "pods/alarms.hpp"

namespace stalemate::core {

std::optional<std::pair<std::string_view, int>> split_pod_name(std::string_view name) {
  const std::size_t dash = name.rfind('-');
  if (dash == std::string_view::npos) return std::nullopt;
  const std::string_view digits = name.substr(dash + 1);
  int ordinal = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), ordinal);
  if (digits != std::to_string(ordinal)) return std::nullopt;
  return std::pair(name.substr(0, dash), ordinal);
}

void PodTable::refresh(ObjectPtr set, const Informer& cache) {
  const bool same_spec = set_ && set_->uid == set->uid && set_->generation == set->generation;
  set_ = std::move(set);
  if (!same_spec) rebuild(cache);
  for (const int ordinal : std::exchange(changed_, {})) {
    const ObjectPtr* pod =
        find_in(cache.cache().objects, {set_->ns(), fmt::format("{}-{}", set_->name(), ordinal)});
    store(ordinal, pod != nullptr ? *pod : nullptr);
    if (!spec().claims.empty()) unchecked_claims.insert(ordinal);
  }
  while (!warming_up_.empty() && warming_up_.begin()->first <= process_.now()) {
    const auto [time, ordinal] = *warming_up_.begin();
    store(ordinal, at(ordinal), time);
  }
  if (!process_.tracing()) return;
  for (const auto& [ordinal, entry] : entries_) process_.note_read(CachedObject{{entry.pod}});
}

void PodTable::rebuild(const Informer& cache) {
  entries_.clear();
  groups_.clear();
  warming_up_.clear();
  holes_.clear();
  scanned_ = spec().first_ordinal;
  const ObjectsByName& all = cache.cache().objects;
  const auto end = all.lower_bound({set_->ns(), set_->name() + "-:"});  // ':' follows '9'.
  for (auto entry = all.lower_bound({set_->ns(), set_->name() + "-0"}); entry != end; ++entry) {
    const auto parts = split_pod_name(entry->first.name);
    if (parts && parts->first == set_->name()) changed_.insert(parts->second);
  }
}

void PodTable::put(int ordinal, ObjectPtr pod) {
  store(ordinal, std::move(pod));
  note_change(ordinal);
}

void PodTable::store(int ordinal, ObjectPtr pod, std::optional<Instant> available_at) {
  if (const auto old = entries_.find(ordinal); old != entries_.end()) {
    const Entry& entry = old->second;
    warming_up_.erase({entry.available_at, ordinal});
    entry.group->second.erase(ordinal);
    if (entry.group->second.empty()) groups_.erase(entry.group);
    entries_.erase(old);
  }
  if (!pod) {
    if (ordinal >= spec().first_ordinal && ordinal < scanned_) holes_.insert(ordinal);
    return;
  }
  holes_.erase(ordinal);
  Traits traits{.own = pod->controller_uid() == set_->uid, .orphan = pod->controller() == nullptr};
  if (traits.own) {
    const auto& status = pod->status.as<PodStatus>();
    traits.deleted = pod->deleted.has_value();
    traits.finished = status.finished();
    traits.running = status.ready && !traits.deleted;
    traits.revision = pod->label(revision_label);
    traits.pod_template = pod->spec.as<PodSpec>().made_from().json;
    if (traits.running && !available_at && spec().min_ready_seconds > 0)
      available_at = ready_since(*pod, process_) + std::chrono::seconds(spec().min_ready_seconds);
  }
  const Instant time = available_at.value_or(Instant::min());
  traits.available = traits.running && time <= process_.now();
  if (traits.running && !traits.available) warming_up_.emplace(time, ordinal);
  const auto group = groups_.try_emplace(std::move(traits)).first;
  group->second.insert(ordinal);
  entries_.emplace(ordinal, Entry{std::move(pod), group, time});
}

ObjectPtr PodTable::at(int ordinal) const {
  const Entry* entry = find_in(entries_, ordinal);
  return entry != nullptr ? entry->pod : nullptr;
}

std::optional<int> PodTable::lowest(int from, int to, const Filter& filter) const {
  std::optional<int> best;
  for (const auto& [traits, ordinals] : groups_) {
    const auto first = ordinals.lower_bound(from);
    if (first != ordinals.end() && *first < best.value_or(to) && filter(traits)) best = *first;
  }
  return best;
}

std::optional<int> PodTable::highest(int from, int to, const Filter& filter) const {
  std::optional<int> best;
  for (const auto& [traits, ordinals] : groups_) {
    const auto above = ordinals.lower_bound(to);
    if (above != ordinals.begin() && *std::prev(above) >= best.value_or(from) && filter(traits))
      best = *std::prev(above);
  }
  return best;
}

int PodTable::first_free() {
  if (!holes_.empty()) return *holes_.begin();
  while (entries_.contains(scanned_)) ++scanned_;
  return scanned_;
}

std::optional<Instant> PodTable::next_available() const {
  return warming_up_.empty() ? std::nullopt : std::optional(warming_up_.begin()->first);
}

}  // namespace stalemate::core
