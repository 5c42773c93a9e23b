#include "stalemate/core/objects/namespace_controller.hpp"

#include "stalemate/core/objects/probes.hpp"

namespace stalemate::core {
namespace {

constexpr std::size_t namespace_workers = 10;

bool needs_emptying(const Object* space) {
  return space != nullptr && space->deleted && space->has_finalizer(namespace_finalizer);
}

}  // namespace

NamespaceController::NamespaceController(Process& process, std::vector<Address> api_servers,
                                         KindRegistry kinds)
    : kinds_(std::move(kinds)),
      api_(process, std::move(api_servers)),
      queue_(process, namespace_workers, std::bind_front(&NamespaceController::sync, this)),
      namespaces_(api_, namespace_kind, [this](const Object*, const Object* space) {
        if (needs_emptying(space)) queue_.add(space->key);
      }) {
  queue_.start_after({&namespaces_});
}

Task<Status> NamespaceController::sync(ObjectKey key) {
  const ObjectPtr space = namespaces_.get(key.name);
  if (!needs_emptying(space.get())) co_return Done{};
  const auto contents = co_await list_every_kind(api_, kinds_, space->name());
  if (!contents) co_return contents.error();

  // After the lists, and not before: they may be of a new namespace with the same name.
  const Result<ObjectPtr> live = co_await api_.call(GetObject{key});
  if (!live) co_return status_of(live, Code::not_found);
  if ((*live)->uid != space->uid) co_return Done{};

  if (contents->empty()) {
    api_.process().reach(probe::namespace_emptied);
    co_return status_of(co_await api_.call(remove_finalizer(
                            *space, Preconditions::same_object(*space), namespace_finalizer)),
                        Code::not_found);
  }
  for (const ObjectPtr& object : *contents) {
    if (object->deleted) {
      api_.process().reach(probe::namespace_waited);
      continue;
    }
    // One that cannot be deleted must not keep the others. The next pass finds it again.
    static_cast<void>(
        co_await api_.call(DeleteObject{object->key, Preconditions::same_object(*object)}));
  }
  // No event will say when they have gone.
  co_return Error{Code::unavailable, key.text() + " is not empty yet"};
}

}  // namespace stalemate::core
