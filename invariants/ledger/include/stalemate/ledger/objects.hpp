#pragma once

#include <functional>
#include <map>
#include <ranges>
#include <set>
#include <span>
#include <vector>

#include "stalemate/ledger/ledger.hpp"
#include "stalemate/records/objects.hpp"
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

/// The admission rules of one kind, stated apart from the core's.
struct KindRules {
  /// If it is not zero, a name has no dots and is at most this long.
  std::size_t longest_plain_name = 0;
  /// Optional: whether a server may store `asked` in the place of `stored`, which is null on a
  /// create. The rules of metadata, which all kinds share, are not its concern.
  bool (*allows)(const core::Object& asked, const core::Object* stored) = nullptr;
  /// Optional: the spec that a server stores, if that may differ from the one asked for.
  core::Payload (*stored_spec)(const core::Object& asked) = nullptr;
  /// Optional: whether this one goes at once, although its kind has a grace period.
  bool (*has_nothing_to_stop)(const core::Object& stored) = nullptr;
};

/// The object store, and what each controller has declared about itself.
///
/// A cache may lag without bound, but all are fresh when the world is at rest. So a controller
/// "could have seen" exactly the states that an object has had since the last rest.
class ObjectLedger : public DomainLedger {
 public:
  const core::ObjectTables* store = nullptr;
  std::function<std::vector<ObjectCopy>()> copies;
  std::function<bool(std::string_view kind)> is_cluster_scoped;
  /// The CustomResourceDefinition that made a kind, or null.
  std::function<core::ObjectPtr(std::string_view kind)> definition_of;
  /// Whether an owner's kind could not be looked up when the reference was written. Kubernetes
  /// never collects such a dependent.
  bool (*is_unknown_kind)(std::string_view owner_kind) = nullptr;
  /// By kind. A kind that is not listed may have any rules and defaults.
  std::map<std::string_view, KindRules, core::KindOrder> rules;

  std::vector<Address> api_servers;
  Address collector = Address::nobody;
  Address namespace_controller = Address::nobody;
  /// For each kind whose deletion has a grace period, the process that is to end it.
  std::map<std::string_view, Address> graceful_deleters;
  /// Who is to remove each finalizer, by kind and name, apart from the store's own.
  std::map<std::pair<std::string_view, std::string_view>, Address> finalizer_holders;
  /// By finalizer: whether its holder has a reason to keep this deleted object still.
  std::map<std::string_view, std::function<bool(const core::Object&)>> may_hold;
  /// For each controller that deletes objects: whether it may delete this one now. An outside
  /// program may have the rules of several.
  std::multimap<Address, std::function<bool(const core::Object&)>> may_delete;

  void record(const ChangeOf<core::StoredObject>& change, bool by_user);
  void on_rest() override;

  /// Oldest first. It is valid until the store next changes.
  using States = std::span<const core::ObjectPtr>;

  /// What the key has held since the last rest. Null stands for no object.
  States states_of(const core::ObjectKey& key) const;
  /// The same, for one incarnation, and without nulls.
  States states_of(const core::ObjectKey& key, core::Uid uid) const;
  core::ObjectKey owner_key(const core::Object& dependent, const core::OwnerReference& owner) const;
  /// The states of the object that controls `dependent`.
  States controller_states(const core::Object& dependent) const;
  /// The keys of a kind and namespace that have held an object of this controller's since the last
  /// rest.
  auto recent_dependents(std::string_view kind, const std::string& ns, core::Uid controller) const {
    return std::ranges::subrange(controlled_.lower_bound({controller, {kind, {ns, ""}}}),
                                 controlled_.lower_bound({controller, {kind, {ns + '\0', ""}}})) |
           std::views::values;
  }
  /// How many rests there have been.
  std::size_t rests() const { return rests_; }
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

 private:
  struct History {
    void add(const core::ObjectPtr& state);

    std::vector<core::ObjectPtr> states;
    /// Where the states of each object begin, and how many there are.
    std::map<core::Uid, std::pair<std::size_t, std::size_t>> incarnations;
  };

  void promise_to_orphan(const core::Object& owner);

  std::map<core::ObjectKey, History> changed_;
  /// Each key with each controller that it has had since the last rest.
  std::set<std::pair<core::Uid, core::ObjectKey>> controlled_;
  std::set<std::pair<core::Uid, core::Uid>> orphan_promises_;
  std::size_t rests_ = 0;
};

}  // namespace stalemate::ledger
