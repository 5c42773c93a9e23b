#pragma once

#include <charconv>

#include "objects/object_checker.hpp"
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
  return pod.spec.as<core::PodSpec>().pod_template;
}
inline bool is_rolling(const core::StatefulSetSpec& spec) {
  return spec.strategy == core::UpdateStrategy::rolling_update;
}
inline bool is_running(const core::Object& pod) {
  return !pod.deleted && pod.status.as<core::PodStatus>().ready;
}

inline core::ObjectKey pod_key(const core::Object& set, int ordinal) {
  return {core::pod_kind, {set.ns(), fmt::format("{}-{}", set.name(), ordinal)}};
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
