#include "objects/admission.hpp"

#include <limits>

#include <fmt/format.h>

#include "objects/metadata_rules.hpp"
#include "stalemate/core/manifests/document.hpp"

namespace stalemate::core {
namespace {

Error refuse(Code code, const ObjectKey& key, std::string_view reason) {
  return {code, key.text().append(" ").append(reason)};
}

Error refuse_field(const ObjectKey& key, std::string_view fault) {
  return refuse(Code::invalid, key, fmt::format("is invalid: {}", fault));
}

/// `written` is the kind in the version of the write. `before` is null on a create.
Status conform_to_schema(const Kind& kind, const Kind& written, const ObjectKey& key,
                         Payload& payload, Schema::Part part, const Payload* before) {
  if (!written.schema.is_custom()) return Done{};
  if (!payload.can_be<JsonText>())
    return refuse(Code::invalid, key, "has a schema, and so must hold JsonText");
  Result<JsonText> conformed = written.schema.conform(
      payload.as<JsonText>(), part, before != nullptr ? &before->as<JsonText>() : nullptr,
      before != nullptr ? "" : key.name.name);
  if (conformed.failed_with(Code::corrupt)) return conformed.error();
  if (!conformed) return refuse_field(key, conformed.error().message);
  if (written.schema.text() != kind.schema.text()) conformed = kind.schema.coerce(*conformed, part);
  payload = Payload(std::move(*conformed));
  return Done{};
}

Schema::Part spec_part_of(const Kind& kind) {
  return kind.has_status ? Schema::Part::all_but_status : Schema::Part::whole;
}

/// A definition may have gained a default since `stored` was written. Reads show it already, so a
/// write that only repeats it changes nothing.
void ignore_new_defaults(const Kind& kind, Object& proposed, const Object& stored) {
  if (!kind.is_defined || proposed.spec == stored.spec) return;
  const Schema::Part part = spec_part_of(kind.in_version(proposed.written_as.version));
  if (proposed.spec.as<JsonText>() == kind.schema.coerce(stored.spec.as<JsonText>(), part))
    proposed.spec = stored.spec;
}

Status validate_content(const Kind& kind, Object& object, const Object* stored) {
  if (std::ranges::count(object.owners, true, &OwnerReference::controller) > 1) {
    return refuse_field(object.key,
                        "metadata.ownerReferences: Invalid value: it has two controllers");
  }
  if (object.has_finalizer(orphan_finalizer) && object.has_finalizer(foreground_finalizer)) {
    return refuse_field(
        object.key,
        "metadata.finalizers: Invalid value: it cannot both orphan and await its dependents");
  }
  const Kind& written = kind.in_version(object.written_as.version);
  if (stored == nullptr || object.spec != stored->spec) {
    Status conformed =
        conform_to_schema(kind, written, object.key, object.spec, spec_part_of(written),
                          stored != nullptr ? &stored->spec : nullptr);
    if (!conformed) return conformed;
  }
  // In a version without the subresource, the status is a part of the rest.
  if (kind.is_defined && !written.has_status) {
    object.status = {};
  } else if (kind.is_defined && stored != nullptr && stored->status == Payload()) {
    const manifest::Json rest = manifest::from_json_text(stored->spec.as<JsonText>());
    if (manifest::member_of(rest, "status").is_object())
      object.status = Payload(manifest::to_json_text(rest["status"]));
  }
  return written.admit != nullptr ? written.admit(object, stored) : Done{};
}

/// One refusal lists the faults of the metadata and those of the rest.
Status validate(const Kind& kind, Object& object, const Object* stored) {
  Status formed = check_metadata(kind, object, stored);
  Status content = validate_content(kind, object, stored);
  if (formed) return content;
  const std::string lead = refuse_field(object.key, "").message;
  if (content || !content.error().message.starts_with(lead)) return formed;
  return Error{Code::invalid,
               formed.error().message + "; " + content.error().message.substr(lead.size())};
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

std::int32_t grace_period_after(const Kind& kind, const Object& stored,
                                const DeleteObject& request) {
  const auto own = kind.grace_period_of != nullptr ? kind.grace_period_of(stored) : std::nullopt;
  if (request.skip_grace_period || (!own && !stored.deleted)) return 0;
  const std::int64_t longest =
      stored.deleted ? stored.grace_period_s : std::numeric_limits<std::int32_t>::max();
  const std::int64_t asked =
      request.grace_period_s.value_or(stored.deleted ? longest : own.value_or(0));
  return static_cast<std::int32_t>(std::min(asked < 0 ? 1 : asked, longest));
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
  object.grace_period_s = 0;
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
  proposed.grace_period_s = stored.grace_period_s;
  proposed.status = stored.status;
  Status valid = validate(kind, proposed, &stored);
  if (valid) ignore_new_defaults(kind, proposed, stored);
  if (valid && stored.deleted) valid = validate_while_finalizing(kind, stored, proposed);
  if (!valid) return valid.error();

  if (proposed == stored) return Admitted{};
  if (kind.has_generation && proposed.spec != stored.spec) ++proposed.generation;
  const bool remove = released(proposed);
  return Admitted{std::move(proposed), remove};
}

Result<Admitted> admit_status(const Kind& kind, const Object& stored, Payload status,
                              std::string_view version) {
  const Kind& written = kind.in_version(version);
  const Status conformed =
      conform_to_schema(kind, written, stored.key, status, Schema::Part::status, &stored.status);
  if (!conformed) return conformed.error();
  if (stored.status == status) return Admitted{};
  Admitted admitted{stored};
  admitted.next->status = std::move(status);
  if (written.admit_status == nullptr) return admitted;
  if (const Status valid = written.admit_status(*admitted.next, stored); !valid)
    return valid.error();
  return *admitted.next == stored ? Admitted{} : admitted;
}

Result<Admitted> admit_all_but_spec(const Kind& kind, const Object& stored, Object proposed) {
  const Payload status = proposed.status;
  const std::string_view version = proposed.written_as.version;
  proposed.spec = stored.spec;
  proposed.reservations = stored.reservations;
  proposed.status = stored.status;
  if (proposed == stored) return admit_status(kind, stored, status, version);
  Result<Admitted> admitted = admit_update(kind, stored, std::move(proposed));
  if (!admitted) return admitted;
  Result<Admitted> of_status = admit_status(kind, stored, status, version);
  if (!of_status || !admitted->next) return of_status;
  admitted->next->generation = stored.generation;
  if (of_status->next) admitted->next->status = of_status->next->status;
  return admitted;
}

Result<Admitted> admit_delete(const Kind& kind, const Object& stored, const DeleteObject& request,
                              WallTime now) {
  Object marked = stored;
  choose_propagation(marked, request.propagation);
  if (request.insist_on_propagation && propagation_of(marked) != request.propagation) {
    return refuse(Code::conflict, stored.key,
                  fmt::format("already has the policy {}", to_text(propagation_of(marked))));
  }
  if (!marked.deleted) {
    marked.deleted = now;
    if (kind.name == definition_kind && !marked.has_finalizer(definition_finalizer))
      marked.finalizers.emplace_back(definition_finalizer);
    if (kind.has_generation && kind.name != definition_kind) ++marked.generation;
  }
  marked.grace_period_s = grace_period_after(kind, stored, request);
  marked.in_grace_period = marked.grace_period_s > 0;
  if (released(marked)) return Admitted{.remove = true};
  if (marked == stored) return Admitted{};
  return Admitted{std::move(marked)};
}

}  // namespace stalemate::core
