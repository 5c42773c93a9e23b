#pragma once

#include <functional>
#include <map>
#include <set>
#include <span>
#include <vector>

#include "stalemate/records/balancers.hpp"
#include "stalemate/records/objects.hpp"
#include "stalemate/records/statefulsets.hpp"
#include "stalemate/runtime/change.hpp"

namespace stalemate::ledger {

/// A running process's copy of one kind.
struct ObjectCopy {
  Address holder;
  std::string_view kind;
  const core::ObjectsByName* objects;
  /// Null unless the holder indexes the copy.
  const std::set<std::pair<core::Uid, core::FullName>>* by_owner = nullptr;
};

/// A controller's try at storing a revision, whatever came of it.
struct RevisionAttempt {
  core::ObjectKey key;
  core::PodTemplate data;
};

/// The object store, its controllers and the cloud.
///
/// A cache may lag without bound, but all are fresh when the world is at rest. So a controller
/// "could have seen" exactly the states that an object has had since the last rest.
class ObjectLedger {
 public:
  const core::ObjectTables* store = nullptr;
  const core::CloudResources* cloud = nullptr;
  std::function<std::vector<ObjectCopy>()> copies;
  std::function<bool(std::string_view kind)> is_cluster_scoped;
  /// Whether a pod of this template comes up.
  bool (*runs)(const core::PodTemplate&) = nullptr;

  std::vector<Address> api_servers;
  Address collector = Address::nobody;
  Address namespace_controller = Address::nobody;
  Address set_controller = Address::nobody;
  Address kubelet = Address::nobody;
  Address service_controller = Address::nobody;
  /// Who is to remove each finalizer, by kind and name, apart from the store's own.
  std::map<std::pair<std::string_view, std::string_view>, Address> finalizer_holders;
  /// For a controller that the invariants know nothing of: whether it may delete an object now.
  std::map<Address, std::function<bool(const core::Object&)>> may_delete;

  void record(const ChangeOf<core::StoredObject>& change, bool by_user);
  void record_attempt(const core::Object& revision);
  void on_rest();

  /// Oldest first. It is valid until the store next changes.
  using States = std::span<const core::ObjectPtr>;

  /// What the key has held since the last rest. Null stands for no object.
  States states_of(const core::ObjectKey& key) const;
  /// The same, for one incarnation, and without nulls.
  States states_of(const core::ObjectKey& key, core::Uid uid) const;
  core::ObjectKey owner_key(const core::Object& dependent, const core::OwnerReference& owner) const;
  /// The states of the object that controls `dependent`.
  States controller_states(const core::Object& dependent) const;
  /// The keys of a kind and namespace that have held an object since the last rest.
  std::set<core::ObjectKey> recent_keys(std::string_view kind, const std::string& ns) const;
  /// The present objects of one kind, by the UID of their controller.
  std::map<core::Uid, std::vector<core::ObjectPtr>> by_controller(std::string_view kind) const;

  bool is_in_deleted_namespace(const core::Object& object) const;
  /// Whether it is being deleted, by itself or with its namespace.
  bool is_doomed(const core::Object& object) const {
    return object.deleted || is_in_deleted_namespace(object);
  }

  /// The process that is to remove a finalizer; nobody if it is a user's own.
  Address holder_of(const core::Object& object, std::string_view finalizer) const;
  /// Whether a user deleted `owner` asking that this dependent be kept.
  bool promised_to_orphan(core::Uid owner, core::Uid dependent) const {
    return orphan_promises_.contains({owner, dependent});
  }
  /// The Services from which a user took the load balancer's finalizer.
  const std::set<core::Uid>& stripped_services() const { return stripped_services_; }
  std::span<const RevisionAttempt> attempts_of(core::Uid set) const;

 private:
  struct History {
    void add(const core::ObjectPtr& state);

    std::vector<core::ObjectPtr> states;
    /// Where the states of each object begin, and how many there are.
    std::map<core::Uid, std::pair<std::size_t, std::size_t>> incarnations;
  };

  void promise_to_orphan(const core::Object& owner);

  std::map<core::ObjectKey, History> changed_;
  std::map<core::Uid, std::vector<RevisionAttempt>> attempts_;
  std::set<std::pair<core::Uid, core::Uid>> orphan_promises_;
  std::set<core::Uid> stripped_services_;
};

}  // namespace stalemate::ledger
