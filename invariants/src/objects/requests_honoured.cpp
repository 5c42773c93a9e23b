
#include "common/request_checker.hpp"
#include "objects/admission_rules.hpp"
#include "objects/object_checker.hpp"
#include "stalemate/records/object_requests.hpp"

namespace stalemate::invariants {
namespace {

using core::Object;
using core::ObjectPtr;

bool chooses_propagation(const Object& object) {
  return object.has_finalizer(core::orphan_finalizer) ||
         object.has_finalizer(core::foreground_finalizer);
}

bool has_other_policy(const Object& object, core::Propagation asked) {
  return (asked != core::Propagation::orphan && object.has_finalizer(core::orphan_finalizer)) ||
         (asked != core::Propagation::foreground &&
          object.has_finalizer(core::foreground_finalizer));
}

bool is_as_asked(const ledger::ObjectLedger& objects, const Object& stored, const Object& asked) {
  const ledger::KindRules* rules = core::find_in(objects.rules, stored.key.kind);
  if (rules == nullptr || stored.key.kind == core::namespace_kind) return true;
  const core::Payload spec = rules->stored_spec != nullptr ? rules->stored_spec(asked) : asked.spec;
  return std::tie(stored.labels, stored.finalizers, stored.owners, stored.spec, stored.remainder) ==
         std::tie(asked.labels, asked.finalizers, asked.owners, spec, asked.remainder);
}

/// The rules of fields that only a manifest can set are not stated here.
bool knows_all_rules(const ledger::ObjectLedger& objects, const Object& asked) {
  const ledger::KindRules* rules = core::find_in(objects.rules, asked.key.kind);
  return rules != nullptr && asked.size.bytes == 0;
}

/// What a patch would make of a stored object. It is worked out once for each state.
class PatchTrial {
 public:
  explicit PatchTrial(const core::PatchObject& patch) : patch_(patch) {}

  const Object& on(const ObjectPtr& stored) {
    if (std::exchange(stored_, stored) != stored) {
      edited_ = *stored;
      patch_.edit(edited_);
    }
    return edited_;
  }

 private:
  const core::PatchObject& patch_;
  ObjectPtr stored_;
  Object edited_;
};

class ObjectRequests : public RequestChecker {
 public:
  using RequestChecker::RequestChecker;

 private:
  const ledger::ObjectLedger& objects() const { return objects_; }
  bool has_known_rules(const core::ObjectKey& key) const {
    return objects_.rules.contains(key.kind);
  }
  ObjectPtr stored(const core::ObjectKey& key) const { return objects().store->find(key); }

  std::optional<Terms> terms_of(const Message& request, Address /*server*/) override {
    if (!request.subject().writes && request.as<core::GetObject>() == nullptr) return std::nullopt;
    if (const auto* create = request.as<core::CreateObject>()) return of_create(create->object);
    if (const auto* patch = request.as<core::PatchObject>()) return of_patch(*patch);
    if (const auto* removal = request.as<core::DeleteObject>()) return of_delete(*removal);
    if (const auto* get = request.as<core::GetObject>()) {
      return Terms{
          key_of(get->key),
          [this, get] { return stored(get->key) ? Stance::must_accept : Stance::must_refuse; },
          [] { return true; }};
    }
    return std::nullopt;
  }

  Terms of_create(const Object& object) const {
    const auto stance = [this, &object] {
      const ObjectPtr space = stored({core::namespace_kind, {"", object.ns()}});
      if (stored(object.key) || (!object.ns().empty() && (!space || space->deleted)))
        return Stance::must_refuse;
      if (breaks_a_rule(objects(), object, nullptr)) return Stance::must_refuse;
      return knows_all_rules(objects(), object) ? Stance::must_accept : Stance::may_refuse;
    };
    return {key_of(object.key), stance, [this, &object] {
              const ObjectPtr now = stored(object.key);
              return now && !now->deleted && is_as_asked(objects(), *now, object);
            }};
  }

  /// A write that loses race after race may be given up, and one with preconditions may miss them.
  std::function<bool()> contention_for(const core::ObjectKey& key,
                                       core::Preconditions preconditions) const {
    const bool conditional = preconditions.uid != core::Uid{} || preconditions.version != 0;
    return [this, &key, conditional, earlier = objects().states_of(key).size()] {
      constexpr std::size_t many_changes = 4;
      return conditional || !has_known_rules(key) ||
             objects().states_of(key).size() >= earlier + many_changes;
    };
  }

  Terms of_patch(const core::PatchObject& patch) const {
    const auto trial = std::make_shared<PatchTrial>(patch);
    const auto stance = [this, &patch, trial,
                         contended = contention_for(patch.key, patch.preconditions)] {
      const ObjectPtr now = stored(patch.key);
      if (!now) return Stance::must_refuse;
      const Object& edited = trial->on(now);
      if (breaks_a_rule(objects(), edited, now.get())) return Stance::must_refuse;
      // A kind may freeze its spec while it is finalizing.
      const bool frozen = now->deleted && edited.spec != now->spec;
      return contended() || frozen || !knows_all_rules(objects(), edited) ? Stance::may_refuse
                                                                          : Stance::must_accept;
    };
    // The edit that takes the last finalizer off a deleted object removes it.
    const auto fulfilled = [this, &patch, trial, seen = false]() mutable {
      const ObjectPtr now = stored(patch.key);
      if (!now) return seen;
      seen = now->deleted.has_value();
      return is_as_asked(objects(), *now, trial->on(now));
    };
    return {key_of(patch.key), stance, fulfilled};
  }

  Terms of_delete(const core::DeleteObject& request) const {
    const auto stance = [this, &request,
                         contended = contention_for(request.key, request.preconditions)] {
      const std::string& name = request.key.name.name;
      const bool permanent =
          request.key.kind == core::namespace_kind &&
          (name == core::default_namespace || name == "kube-system" || name == "kube-public");
      const ObjectPtr now = stored(request.key);
      if (permanent || !now) return Stance::must_refuse;
      if (request.insist_on_propagation && has_other_policy(*now, request.propagation))
        return Stance::must_refuse;
      return contended() ? Stance::may_refuse : Stance::must_accept;
    };
    const auto fulfilled = [this, &request, seen = false, stopped = false]() mutable {
      const ObjectPtr now = stored(request.key);
      const bool background = request.propagation == core::Propagation::background;
      const bool graceful =
          objects().graceful_deleters.contains(request.key.kind) && !request.skip_grace_period;
      if (!now) return seen && background && (!graceful || stopped);
      seen = true;
      const ledger::KindRules* rules = core::find_in(objects().rules, request.key.kind);
      stopped = stopped || request.grace_period_s == 0 ||
                (rules != nullptr && rules->has_nothing_to_stop != nullptr &&
                 rules->has_nothing_to_stop(*now));
      return now->deleted && (background || chooses_propagation(*now)) &&
             !(request.skip_grace_period && now->in_grace_period);
    };
    return {key_of(request.key), stance, fulfilled};
  }

  const ledger::ObjectLedger& objects_ = ledger().get<ledger::ObjectLedger>();
};

}  // namespace

std::unique_ptr<sim::Checker> follow_object_requests(const ledger::Ledger& ledger,
                                                     sim::Referee& referee) {
  return make<ObjectRequests>(ledger, referee);
}

}  // namespace stalemate::invariants
