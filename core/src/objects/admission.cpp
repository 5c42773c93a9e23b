#include "objects/admission.hpp"

#include <fmt/core.h>

#include "objects/metadata_rules.hpp"

namespace stalemate::core {
namespace {

Error refuse(Code code, const ObjectKey& key, std::string_view reason) {
  return {code, fmt::format("{} {}", key.text(), reason)};
}

Error refuse_field(const ObjectKey& key, std::string_view fault) {
  return refuse(Code::invalid, key, fmt::format("is invalid: {}", fault));
}

Status conform_to_schema(const Kind& kind, const ObjectKey& key, Payload& payload,
                         Schema::Part part) {
  if (!kind.schema.is_custom()) return Done{};
  if (!payload.can_be<JsonText>())
    return refuse(Code::invalid, key, "has a schema, and so must hold JsonText");
  Result<JsonText> conformed = kind.schema.conform(payload.as<JsonText>(), part);
  if (!conformed) return refuse(Code::invalid, key, "is invalid: " + conformed.error().message);
  payload = Payload(std::move(*conformed));
  return Done{};
}

Status validate(const Kind& kind, Object& object, const Object* stored) {
  if (Status formed = check_metadata(kind, object, stored); !formed) return formed;
  if (std::ranges::count(object.owners, true, &OwnerReference::controller) > 1) {
    return refuse_field(object.key,
                        "metadata.ownerReferences: Invalid value: it has two controllers");
  }
  if (object.has_finalizer(orphan_finalizer) && object.has_finalizer(foreground_finalizer)) {
    return refuse_field(
        object.key,
        "metadata.finalizers: Invalid value: it cannot both orphan and await its dependents");
  }
  const auto part = kind.has_status ? Schema::Part::all_but_status : Schema::Part::whole;
  if (stored == nullptr || object.spec != stored->spec) {
    if (Status conformed = conform_to_schema(kind, object.key, object.spec, part); !conformed)
      return conformed;
  }
  return kind.admit != nullptr ? kind.admit(object, stored) : Done{};
}

Status validate_while_finalizing(const Kind& kind, const Object& stored, const Object& proposed) {
  for (const std::string& finalizer : proposed.finalizers) {
    if (!stored.has_finalizer(finalizer)) {
      return refuse_field(
          stored.key,
          "metadata.finalizers: Forbidden: it is being deleted, and takes no new finalizers");
    }
  }
  if (kind.spec_frozen_while_finalizing && proposed.spec != stored.spec) {
    return refuse(Code::forbidden, stored.key, "is being deleted, and its spec is frozen");
  }
  return Done{};
}

bool released(const Object& object) {
  return object.deleted && !object.in_grace_period && object.finalizers.empty();
}

Propagation propagation_of(const Object& object) {
  if (object.has_finalizer(orphan_finalizer)) return Propagation::orphan;
  return object.has_finalizer(foreground_finalizer) ? Propagation::foreground
                                                    : Propagation::background;
}

void choose_propagation(Object& object, Propagation propagation) {
  if (propagation == Propagation::background) return;
  const bool orphan = propagation == Propagation::orphan;
  // The first choice stands: the collector may have acted on it already.
  if (object.has_finalizer(orphan_finalizer) || object.has_finalizer(foreground_finalizer)) return;
  object.finalizers.emplace_back(orphan ? orphan_finalizer : foreground_finalizer);
}

}  // namespace

Status check_preconditions(const ObjectKey& key, const Object* stored, Preconditions asked) {
  if (stored == nullptr) return refuse(Code::not_found, key, "not found");
  if (asked.uid != Uid{} && asked.uid != stored->uid) {
    return refuse(Code::conflict, key, "is another object now");
  }
  if (asked.version != 0 && asked.version != stored->version) {
    return refuse(Code::conflict, key, "has been modified");
  }
  return Done{};
}

Status check_open(const ObjectKey& key, const Object* space) {
  if (space == nullptr)
    return Error{Code::not_found, fmt::format("Namespace {} not found", key.name.ns)};
  if (space->deleted)
    return refuse(Code::forbidden, key, "is in a namespace that is being deleted");
  return Done{};
}

Error name_taken(const Object& holder) {
  return refuse(
      Code::already_exists, holder.key,
      holder.deleted ? "already exists, and that object is being deleted" : "already exists");
}

Result<Admitted> admit_create(const Kind& kind, Object object, Uid uid, WallTime now) {
  if (object.version != 0) return refuse(Code::invalid, object.key, "is new, but has a version");
  object.key.kind = kind.name;
  object.uid = uid;
  object.generation = kind.has_generation ? 1 : 0;
  object.created = now;
  object.deleted.reset();
  object.in_grace_period = false;
  if (!kind.keeps_status_on_create) object.status = {};
  if (const Status valid = validate(kind, object, nullptr); !valid) return valid.error();
  return Admitted{std::move(object)};
}

Result<Admitted> admit_update(const Kind& kind, const Object& stored, Object proposed) {
  const Status current = check_preconditions(stored.key, &stored, {.version = proposed.version});
  if (!current) return current.error();
  if (proposed.uid != Uid{} && proposed.uid != stored.uid) {
    return refuse_field(stored.key, "metadata.uid: Invalid value: field is immutable");
  }
  if (proposed.key != stored.key) return refuse(Code::invalid, stored.key, "cannot be renamed");
  if (proposed.deleted && !stored.deleted) {
    return refuse_field(
        stored.key,
        "metadata.deletionTimestamp: Invalid value: field is immutable, and only a delete sets it");
  }
  proposed.key.kind = kind.name;
  proposed.uid = stored.uid;
  proposed.version = stored.version;
  proposed.generation = stored.generation;
  proposed.created = stored.created;
  proposed.deleted = stored.deleted;
  proposed.in_grace_period = stored.in_grace_period;
  proposed.status = stored.status;
  Status valid = validate(kind, proposed, &stored);
  if (valid && stored.deleted) valid = validate_while_finalizing(kind, stored, proposed);
  if (!valid) return valid.error();

  if (proposed == stored) return Admitted{};
  if (kind.has_generation && proposed.spec != stored.spec) ++proposed.generation;
  const bool remove = released(proposed);
  return Admitted{std::move(proposed), remove};
}

Result<Admitted> admit_status(const Kind& kind, const Object& stored, Payload status) {
  const Status conformed = conform_to_schema(kind, stored.key, status, Schema::Part::status);
  if (!conformed) return conformed.error();
  if (stored.status == status) return Admitted{};
  Admitted admitted{stored};
  admitted.next->status = std::move(status);
  if (kind.admit_status == nullptr) return admitted;
  if (const Status valid = kind.admit_status(*admitted.next, stored); !valid) return valid.error();
  return *admitted.next == stored ? Admitted{} : admitted;
}

Result<Admitted> admit_all_but_spec(const Kind& kind, const Object& stored, Object proposed) {
  const Payload status = proposed.status;
  proposed.spec = stored.spec;
  proposed.reservations = stored.reservations;
  Result<Admitted> admitted = admit_update(kind, stored, std::move(proposed));
  if (!admitted) return admitted;
  Result<Admitted> of_status = admit_status(kind, stored, status);
  if (!of_status || !admitted->next) return of_status;
  if (of_status->next) admitted->next->status = of_status->next->status;
  return admitted;
}

Result<Admitted> admit_delete(const Kind& kind, const Object& stored, const DeleteObject& request,
                              WallTime now) {
  if (kind.name == definition_kind)
    return Error{Code::unimplemented, "deleting a definition is not modelled by this server"};
  Object marked = stored;
  choose_propagation(marked, request.propagation);
  if (request.insist_on_propagation && propagation_of(marked) != request.propagation) {
    return refuse(Code::conflict, stored.key,
                  fmt::format("already has the policy {}", to_text(propagation_of(marked))));
  }
  if (!marked.deleted) {
    marked.deleted = now;
    marked.in_grace_period = kind.graceful;
    if (kind.has_generation) ++marked.generation;
  }
  if (request.skip_grace_period) marked.in_grace_period = false;
  if (released(marked)) return Admitted{.remove = true};
  if (marked == stored) return Admitted{};
  return Admitted{std::move(marked)};
}

}  // namespace stalemate::core
