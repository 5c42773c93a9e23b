#include "statefulsets/claims.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "pods/manifests.hpp"
#include "stalemate/core/volumes/probes.hpp"

namespace stalemate::core {
namespace {

/// Whether it names this set or this ordinal's pod, or an earlier object of either name.
bool is_by_policy(const OwnerReference& reference, const Object& set, int ordinal) {
  return (reference.kind == stateful_set_kind && reference.name == set.name()) ||
         (reference.kind == pod_kind &&
          reference.name == fmt::format("{}-{}", set.name(), ordinal));
}

Result<Object> with_metadata(const JsonText& metadata, const manifest::Target& target) try {
  const manifest::Json given = manifest::from_json_text(metadata);
  manifest::Json json{{"metadata", {{"name", target.name}}}};
  for (const char* key : {"annotations", "finalizers", "ownerReferences"})
    json["metadata"][key] = member_of(given, key);
  return manifest::decode(std::move(json), {}, target, nullptr);
} catch (const manifest::Rejection& rejection) {
  return rejection.error();
}

}  // namespace

ObjectKey SetClaims::key_of(const ClaimTemplate& from, int ordinal) const {
  return {claim_kind,
          {owner_.set().ns(), fmt::format("{}-{}-{}", from.name, owner_.set().name(), ordinal)}};
}

bool SetClaims::is_leaving(const Object& claim, int ordinal) const {
  const ObjectPtr pod = pods_.at(ordinal);
  return claim.deleted || std::ranges::any_of(claim.owners, [&](const OwnerReference& reference) {
           return is_by_policy(reference, owner_.set(), ordinal) &&
                  reference.uid != owner_.set().uid && (!pod || reference.uid != pod->uid);
         });
}

std::vector<OwnerReference> SetClaims::wanted_owners(const Object& claim, int ordinal) const {
  if (is_leaving(claim, ordinal)) return claim.owners;
  std::vector<OwnerReference> owners = claim.owners;
  std::erase_if(owners, [&](const OwnerReference& reference) {
    return is_by_policy(reference, owner_.set(), ordinal);
  });
  if (std::ranges::any_of(owners, &OwnerReference::controller)) return owners;
  const ObjectPtr pod = pods_.at(ordinal);
  if (pod && !owner_.wants(ordinal) && owner_.spec().delete_claims_when_scaled) {
    owners.push_back({pod_kind, pod->name(), pod->uid, true, true});
  } else if (owner_.spec().delete_claims_with_set) {
    owners.push_back(owner_.reference());
  }
  return owners;
}

Task<Result<Object>> SetClaims::new_claim(ClaimTemplate from, ObjectKey key) {
  Result<Object> claim = Object{.key = key};
  if (!from.metadata.text().empty()) {
    // An owner may be of a kind that a definition has made.
    const Result<KindRegistry> kinds = co_await owner_.api().call(DiscoverKinds{});
    if (!kinds) co_return kinds.error();
    claim = with_metadata(from.metadata,
                          {*kinds, kinds->find(claim_kind), "v1", key.name.ns, key.name.name});
    if (!claim) co_return claim;
  }
  claim->labels = from.labels;
  for (const auto& [label, value] : owner_.spec().selector.labels) claim->labels[label] = value;
  claim->spec = manifest::spec_payload(manifest::from_json_text(from.spec));
  co_return claim;
}

Task<Status> SetClaims::correct(ClaimTemplate from, int ordinal, bool needed) {
  ServerList& api = owner_.api();
  const ObjectKey key = key_of(from, ordinal);
  const Result<ObjectPtr> live = co_await api.call(GetObject{key});
  if (!live && (!needed || !live.failed_with(Code::not_found)))
    co_return status_of(live, Code::not_found);
  if (live && needed && is_leaving(**live, ordinal)) {
    api.process().reach(probe::old_claim_awaited);
    co_return Error{Code::in_use, key.text() + " is on its way out"};
  }
  Result<Object> made = live ? **live : Object();
  if (!live) made = co_await new_claim(from, key);
  if (!made) co_return made.error();
  Object& claim = *made;
  claim.owners = wanted_owners(claim, ordinal);
  if (live && claim.owners == (*live)->owners) co_return Done{};
  // An owner that has gone would cost the user the volume.
  if (const Status alive = co_await owner_.confirm(); !alive) co_return alive;
  if (live) {
    api.process().reach(probe::claim_owner_changed);
    co_return status_of(co_await api.call(UpdateObject{std::move(claim)}));
  }
  co_return status_of(co_await api.call(CreateObject{std::move(claim)}));
}

Task<Status> SetClaims::prepare(int ordinal) {
  for (const ClaimTemplate& from : owner_.spec().claims) {
    if (const Status right = co_await correct(from, ordinal, owner_.wants(ordinal)); !right)
      co_return right;
  }
  co_return Done{};
}

Task<Status> SetClaims::repair() {
  Status outcome = Done{};
  for (const int ordinal : std::exchange(pods_.unchecked_claims, {})) {
    const ObjectPtr pod = pods_.at(ordinal);
    if (pod && !owner_.controls(*pod)) continue;
    const bool needed = pod && !pod->deleted && owner_.wants(ordinal);
    for (const ClaimTemplate& from : owner_.spec().claims) {
      const ObjectPtr cached = cache_->get(key_of(from, ordinal).name);
      if (cached ? cached->owners == wanted_owners(*cached, ordinal) : !needed) continue;
      const Status right = status_of(co_await correct(from, ordinal, needed), Code::in_use);
      if (right) continue;
      pods_.unchecked_claims.insert(ordinal);
      outcome = right;
    }
  }
  co_return outcome;
}

}  // namespace stalemate::core
