#pragma once

#include <charconv>

#include "objects/object_checker.hpp"
#include "pods/readings.hpp"
#include "stalemate/ledger/statefulsets.hpp"

// Plain readings of sets, revisions and pods, apart from the core's own.
namespace stalemate::invariants {

inline const core::StatefulSetSpec& set_spec(const core::Object& set) {
  return set.spec.as<core::StatefulSetSpec>();
}
inline const core::StatefulSetStatus& set_status(const core::Object& set) {
  return set.status.as<core::StatefulSetStatus>();
}
inline const core::RevisionSpec& revision_spec(const core::Object& revision) {
  return revision.spec.as<core::RevisionSpec>();
}
inline const core::PodTemplate& pod_template(const core::Object& pod) {
  return pod.spec.as<core::PodSpec>().made_from();
}
inline bool is_rolling(const core::StatefulSetSpec& spec) {
  return spec.strategy == core::UpdateStrategy::rolling_update;
}

/// Here and below, a pod's place counts from the set's first ordinal.
inline core::ObjectKey pod_key(const core::Object& set, int place) {
  return {core::pod_kind,
          {set.ns(), fmt::format("{}-{}", set.name(), set_spec(set).first_ordinal + place)}};
}
inline core::ObjectKey revision_key(const core::Object& neighbour, std::string_view name) {
  return {core::revision_kind, {neighbour.ns(), std::string(name)}};
}

/// The number that ends a pod's name, or -1.
inline int ordinal_of(const core::Object& pod) {
  const std::string& name = pod.name();
  int ordinal = -1;
  std::from_chars(name.data() + (name.rfind('-') + 1), name.data() + name.size(), ordinal);
  return ordinal;
}

inline int place_in(const core::Object& set, const core::Object& pod) {
  return ordinal_of(pod) - set_spec(set).first_ordinal;
}
inline bool is_replica_of(const core::Object& set, const core::Object& pod) {
  return place_in(set, pod) >= 0 && place_in(set, pod) < set_spec(set).replicas;
}

/// The base of the checkers that look at StatefulSets.
class SetChecker : public ObjectChecker {
 public:
  using ObjectChecker::ObjectChecker;

 protected:
  const ledger::StatefulSetLedger& sets() const { return sets_; }

 private:
  const ledger::StatefulSetLedger& sets_ = ledger().get<ledger::StatefulSetLedger>();
};

}  // namespace stalemate::invariants
