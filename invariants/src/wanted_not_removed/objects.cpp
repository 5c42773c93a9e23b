#include "support/objects.hpp"

#include <ranges>

#include "wanted_not_removed/parts.hpp"

namespace stalemate::invariants {
namespace {

using core::Object;
using core::ObjectPtr;

class ObjectRemovals : public Oracle {
 public:
  ObjectRemovals(const ledger::Ledger& ledger, sim::Referee& referee) : Oracle(ledger, referee) {
    watch(&ObjectRemovals::on_object);
    watch(&ObjectRemovals::on_cloud_resource);
  }

 private:
  const ledger::ObjectLedger& objects() const { return *ledger().objects; }

  void on_object(const ObjectChange& change) {
    const Object* object = newly_deleted(change);
    const Address writer = change.writer.process;
    if (object == nullptr || writer == ledger().user) return;
    referee().premise_held();
    const auto rule = objects().may_delete.find(writer);
    if (rule != objects().may_delete.end() && rule->second(*object)) return;
    if (writer == objects().collector && is_garbage(*object)) return;
    if (writer == objects().set_controller && is_surplus(*object)) return;
    if (writer == objects().namespace_controller && objects().is_in_deleted_namespace(*object))
      return;
    referee().report(
        {.what = fmt::format("a controller deleted a {} that was wanted", object->key.kind),
         .keys = {key_of(object->key)},
         .expected = "it kept, at " + object->describe(),
         .actual = "it deleted by " + ledger().name_of(writer)});
  }

  bool is_garbage(const Object& object) const {
    const auto has_left = [&](const core::OwnerReference& reference) {
      if (objects().promised_to_orphan(reference.uid, object.uid)) return false;
      const auto states = objects().states_of(objects().owner_key(object, reference));
      const ObjectPtr& now = states.back();
      return !now || now->uid != reference.uid ||
             std::ranges::any_of(states, [&](const ObjectPtr& owner) {
               return owner && owner->uid == reference.uid && owner->deleted &&
                      owner->has_finalizer(core::foreground_finalizer);
             });
    };
    return !object.owners.empty() && std::ranges::all_of(object.owners, has_left);
  }

  bool is_surplus(const Object& object) const {
    const auto newest_first = objects().controller_states(object) | std::views::reverse;
    return std::ranges::any_of(newest_first, [&](const ObjectPtr& set) {
      if (set->key.kind != core::stateful_set_kind) return false;
      if (object.key.kind == core::revision_kind) return may_trim(*set, object);
      const core::StatefulSetSpec& spec = set_spec(*set);
      return object.key.kind == core::pod_kind &&
             (ordinal_of(object) >= spec.replicas || pod_template(object) != spec.pod_template);
    });
  }

  bool may_trim(const Object& set, const Object& revision) const {
    const core::StatefulSetStatus& status = set_status(set);
    if (status.update_revision == revision.name() || status.current_revision == revision.name()) {
      return false;
    }
    const auto uses_it = [&](const ObjectPtr& pod) {
      return lives_under(pod, set.uid) && pod->label(core::revision_label) == revision.name();
    };
    for (const core::ObjectKey& pod : objects().recent_keys(core::pod_kind, set.ns())) {
      if (std::ranges::all_of(objects().states_of(pod), uses_it)) return false;
    }
    const auto was_owned = [&](const core::ObjectKey& key) {
      return std::ranges::any_of(objects().states_of(key), [&](const ObjectPtr& state) {
        return lives_under(state, set.uid);
      });
    };
    // The update revision is never unused, so there is one more than the limit allows beside it.
    return std::ranges::count_if(objects().recent_keys(core::revision_kind, set.ns()), was_owned) >=
           std::int64_t{set_spec(set).history_limit} + 2;
  }

  void on_cloud_resource(const ChangeOf<core::CloudResource>& change) {
    if (change.after != nullptr || change.before->shared()) return;
    referee().premise_held();
    const core::CloudResource& part = *change.before;
    const core::ObjectKey key{core::service_kind, part.service};
    const ObjectPtr now = objects().store->find(key);
    if (!now || now->uid != part.owner) return;
    // Every balancer has these. Which others it has depends on its shape.
    const bool any_shape = part.key.type == core::CloudType::address ||
                           part.key.type == core::CloudType::forwarding_rule;
    const auto& latest = now->spec.as<core::ServiceSpec>();
    const auto wants_it = [&](const ObjectPtr& service) {
      const auto& spec = service->spec.as<core::ServiceSpec>();
      return !service->deleted && spec.type == core::ServiceType::load_balancer &&
             (any_shape ||
              (spec.internal == latest.internal && spec.traffic_policy == latest.traffic_policy));
    };
    if (!std::ranges::all_of(objects().states_of(key, part.owner), wants_it)) return;
    referee().report({.what = "a controller deleted a cloud resource that was wanted",
                      .keys = {key_of(part), key_of(key)},
                      .expected = "it kept " + part.describe(),
                      .actual = "it deleted by " + ledger().name_of(change.writer.process)});
  }
};

}  // namespace

std::unique_ptr<sim::Checker> watch_object_removals(const ledger::Ledger& ledger,
                                                    sim::Referee& referee) {
  return make<ObjectRemovals>(ledger, referee);
}

}  // namespace stalemate::invariants
