#pragma once

#include "stalemate/core/objects/informer.hpp"
#include "stalemate/records/statefulsets.hpp"

namespace stalemate::core {

/// One sync's view of a set as an owner. The cached set may be one that has since been deleted.
class SetOwner {
 public:
  SetOwner(ServerList& api, ObjectPtr set) : api_(api), set_(std::move(set)) {}

  ServerList& api() const { return api_; }
  const Object& set() const { return *set_; }
  const StatefulSetSpec& spec() const { return set_->spec.as<StatefulSetSpec>(); }
  const StatefulSetStatus& status() const { return set_->status.as<StatefulSetStatus>(); }

  bool controls(const Object& object) const { return object.controller_uid() == set_->uid; }
  bool may_adopt(const Object& object) const;
  bool wants(int ordinal) const {
    return ordinal >= spec().first_ordinal && ordinal < spec().first_ordinal + spec().replicas;
  }
  OwnerReference reference() const;
  Object new_dependent(std::string_view kind, std::string name, const PodTemplate& from) const;

  /// Reads the set live, and fails if it is gone or is letting go of its dependents.
  Task<Status> confirm();
  Task<Result<ObjectPtr>> adopt(ObjectPtr orphan);
  /// Writes the current revision into the status, unless it is there. Only the status remembers the
  /// template that a partition holds pods to, so this comes before any pod is made or deleted.
  Task<Status> record_current(ObjectPtr revision);

 private:
  ServerList& api_;
  ObjectPtr set_;
};

/// Whether the collector is deleting or releasing the set's dependents.
bool sheds_dependents(const Object& set);

}  // namespace stalemate::core
