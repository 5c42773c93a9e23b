// The rules of the API, as pure functions from what is stored and what is asked to what to store.
#pragma once

#include "stalemate/core/objects/api.hpp"
#include "stalemate/core/objects/kind.hpp"

namespace stalemate::core {

struct Admitted {
  /// None with `remove`: a plain removal. None without: nothing changes.
  std::optional<Object> next;
  bool remove = false;
};

Status check_preconditions(const ObjectKey& key, const Object* stored, Preconditions asked);

Result<Admitted> admit_create(const Kind& kind, Object object, Uid uid, WallTime now);
Result<Admitted> admit_update(const Kind& kind, const Object& stored, Object proposed);
Admitted admit_status(const Object& stored, const Payload& status);
Admitted admit_delete(const Kind& kind, const Object& stored, const DeleteObject& request,
                      WallTime now);

}  // namespace stalemate::core
