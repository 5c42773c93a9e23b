#include "stalemate/core/objects/object_store.hpp"

namespace stalemate::core {
namespace {

void publish(ChangePublisher publisher, const ObjectPtr& before, const ObjectPtr& after) {
  const StoredObject old_record{before};
  const StoredObject new_record{after};
  publisher.publish(before ? &old_record : nullptr, after ? &new_record : nullptr);
}

}  // namespace

bool is_taken(const ObjectsByName& peers, const FullName& asker, std::uint32_t value) {
  return std::ranges::any_of(peers, [&](const auto& peer) {
    return std::ranges::count(peer.second->reservations, value, &Reservation::value) > 0 &&
           peer.first != asker;
  });
}

Answer ObjectStore::apply(const Message& command, LogIndex /*index*/, ChangePublisher publisher) {
  const SwapObject& swap = *command.as<SwapObject>();
  const ObjectPtr before = tables_.find(swap.key);
  if ((before ? before->version : 0) != swap.expected) {
    return Error{Code::conflict, "the object has changed"};
  }

  if (swap.expected_namespace != 0) {
    const ObjectPtr space = tables_.find({namespace_kind, {"", swap.key.name.ns}});
    if (!space || space->version != swap.expected_namespace)
      return Error{Code::conflict, "the namespace has changed"};
  }

  const auto is_newer = [&](const auto& peer) {
    return peer.second->version > swap.newest_of_kind;
  };
  if (swap.newest_of_kind && std::ranges::any_of(tables_.of_kind(swap.key.kind), is_newer))
    return Error{Code::conflict, "another object of the kind has changed"};

  if (swap.expected_definition) {
    const ObjectPtr definition = tables_.find(swap.expected_definition->key);
    if (!definition || definition->version != swap.expected_definition->version)
      return Error{Code::conflict, "the kind's definition has changed"};
  }

  if (swap.next && (!before || before->reservations != swap.next->reservations)) {
    for (const Reservation& reservation : swap.next->reservations) {
      if (is_taken(tables_.of_kind(swap.key.kind), swap.key.name, reservation.value))
        return Error{Code::conflict, "another object has taken an address or a port"};
    }
  }

  const Version version = ++tables_.version;
  ObjectsByName& objects = tables_.by_kind[swap.key.kind];
  ObjectPtr stored = before;
  if (swap.next) {
    auto stamped = std::make_shared<Object>(*swap.next);
    stamped->version = version;
    stored = objects[swap.key.name] = std::move(stamped);
    publish(publisher, before, stored);
  }
  if (swap.remove) {
    objects.erase(swap.key.name);
    publish(publisher, std::exchange(stored, nullptr), nullptr);
  }
  return box(WatchEvent{version, before, std::move(stored)});
}

std::size_t ObjectStore::bytes_in(const Message& command) const {
  const ObjectPtr& next = command.as<SwapObject>()->next;
  return next ? next->size.bytes : 0;
}

std::shared_ptr<const StateMachine> ObjectStore::copy() const {
  return std::make_shared<ObjectStore>(*this);
}

void ObjectStore::assign(const StateMachine& other) {
  tables_ = static_cast<const ObjectStore&>(other).tables_;
}

}  // namespace stalemate::core
