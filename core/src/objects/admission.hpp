// The rules of the API, as pure functions from what is stored and what is asked to what to store.
#pragma once

#include "stalemate/core/objects/kind_registry.hpp"
#include "stalemate/records/object_requests.hpp"

namespace stalemate::core {

struct Admitted {
  /// None with `remove`: a plain removal. None without: nothing changes.
  std::optional<Object> next;
  bool remove = false;
  /// The version of the namespace that the decision rests on, if it does.
  Version namespace_version = 0;
};

Status check_preconditions(const ObjectKey& key, const Object* stored, Preconditions asked);

/// `space` is the key's namespace, or null if there is none.
Status check_open(const ObjectKey& key, const Object* space);

Error name_taken(const Object& holder);

Result<Admitted> admit_create(const Kind& kind, Object object, Uid uid, WallTime now);
Result<Admitted> admit_update(const Kind& kind, const Object& stored, Object proposed);
/// `version` is that of WrittenAs.
Result<Admitted> admit_status(const Kind& kind, const Object& stored, Payload status,
                              std::string_view version = {});
Result<Admitted> admit_all_but_spec(const Kind& kind, const Object& stored, Object proposed);
Result<Admitted> admit_delete(const Kind& kind, const Object& stored, const DeleteObject& request,
                              WallTime now);

}  // namespace stalemate::core
