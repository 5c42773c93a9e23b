#include "stalemate/core/objects/informer.hpp"

#include <algorithm>

#include "stalemate/core/objects/probes.hpp"
#include "stalemate/runtime/backoff.hpp"
#include "stalemate/runtime/hash.hpp"

namespace stalemate::core {
namespace {

template <class Visit>
void for_each_index_key(const Object& object, Visit visit) {
  for (const OwnerReference& owner : object.owners) visit(std::pair(owner.uid, object.key.name));
  if (object.controller() == nullptr) visit(std::pair(Uid{}, object.key.name));
}

/// Kubernetes promises no order for a list or for a cache's search, so nothing here may rely on
/// one. This order follows from the UIDs, which the seed decides, and changes with each write.
std::vector<ObjectPtr> in_any_order(std::vector<ObjectPtr> objects) {
  std::ranges::sort(objects, {}, [](const ObjectPtr& object) {
    return mix(static_cast<std::uint64_t>(object->uid), object->version);
  });
  return objects;
}

}  // namespace

Informer::Informer(ServerList& api, std::string_view kind, Handler handler)
    : api_(api),
      process_(api.process()),
      handler_(std::move(handler)),
      cache_{kind},
      listed_(process_) {
  process_.spawn(run());
}

Task<> Informer::filled() {
  while (!last_seen_) co_await listed_.wait();
}

Task<> Informer::run() {
  Backoff backoff(800ms);
  for (;;) {
    const Instant started = process_.now();
    // The first list is consistent: an earlier incarnation may have acted on anything up to now.
    if (const auto list = co_await api_.call(ListObjects{cache_.kind, {}, last_seen_})) {
      replace(*list);
      const Address server = api_.current();
      Stream stream = process_.open(
          server, WatchObjects{cache_.kind, list->version, on_kind_in_use_ != nullptr});
      while (const Answer message = co_await stream.next()) {
        if (const auto* used = (*message)->as<KindInUse>()) {
          on_kind_in_use_(used->kind);
          continue;
        }
        const WatchEvent& event = *(*message)->as<WatchEvent>();
        last_seen_ = event.version;
        store(event.key().name, event.after);
      }
      api_.avoid(server);
    }
    co_await process_.sleep(backoff.next_after(process_.now() - started));
  }
}

void Informer::replace(const ObjectList& list) {
  const bool again = last_seen_.has_value();
  if (again) process_.reach(probe::relist);
  last_seen_ = list.version;
  std::vector<FullName> vanished;
  for (const auto& [name, object] : cache_.objects) {
    const auto name_of = [](const ObjectPtr& item) -> const FullName& { return item->key.name; };
    if (!std::ranges::binary_search(list.items, name, {}, name_of)) vanished.push_back(name);
  }
  for (const FullName& name : vanished) {
    process_.reach(probe::relist_found_deletion);
    store(name, nullptr);
  }
  for (const ObjectPtr& item : in_any_order(list.items)) store(item->key.name, item);
  if (again && on_relist_) on_relist_();
  listed_.notify();
}

void Informer::store(const FullName& name, const ObjectPtr& object) {
  const auto found = cache_.objects.find(name);
  const ObjectPtr before = found == cache_.objects.end() ? nullptr : found->second;
  if (before && object && before->uid != object->uid) {
    process_.reach(probe::relist_found_recreation);
    change(name, before, nullptr);
    change(name, nullptr, object);
  } else if ((before ? before->version : 0) != (object ? object->version : 0)) {
    change(name, before, object);
  }
}

void Informer::change(const FullName& name, const ObjectPtr& before, const ObjectPtr& after) {
  if (!before || !after || before->owners != after->owners) {
    if (before)
      for_each_index_key(*before, [this](const auto& key) { cache_.by_owner.erase(key); });
    if (after)
      for_each_index_key(*after, [this](auto key) { cache_.by_owner.insert(std::move(key)); });
  }
  if (after) {
    cache_.objects[name] = after;
  } else {
    cache_.objects.erase(name);
  }
  const CachedObject old_record{{before}};
  const CachedObject new_record{{after}};
  process_.publish(before ? &old_record : nullptr, after ? &new_record : nullptr);
  handler_(before.get(), after.get());
}

ObjectPtr Informer::get(const FullName& name) const {
  const auto found = cache_.objects.find(name);
  if (found == cache_.objects.end()) return nullptr;
  process_.note_read(CachedObject{{found->second}});
  return found->second;
}

std::vector<ObjectPtr> Informer::indexed(Uid owner, const std::string* ns) const {
  process_.note_read(CacheSearch{cache_.kind, ns != nullptr ? *ns : std::string_view()});
  std::vector<ObjectPtr> objects;
  for (auto entry = cache_.by_owner.lower_bound({owner, {ns != nullptr ? *ns : "", ""}});
       entry != cache_.by_owner.end() && entry->first == owner; ++entry) {
    if (ns != nullptr && entry->second.ns != *ns) break;
    objects.push_back(get(entry->second));
  }
  return in_any_order(std::move(objects));
}

std::vector<ObjectPtr> Informer::owned_by(Uid owner) const {
  return indexed(owner, nullptr);
}

std::vector<ObjectPtr> Informer::uncontrolled(const std::string& ns) const {
  return indexed(Uid{}, &ns);
}

}  // namespace stalemate::core
