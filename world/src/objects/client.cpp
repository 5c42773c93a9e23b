#include "objects/registry.hpp"

namespace stalemate::world {

Task<Status> create_object(Stage& stage, core::Object object) {
  const core::ObjectKey space{core::namespace_kind, {"", object.ns()}};
  // A user knows which namespaces they have made.
  if (!object.ns().empty() && !stored_objects(stage).find(space)) {
    const Status made = status_of(co_await call_api(stage, core::CreateObject{{.key = space}}),
                                  Code::already_exists);
    if (!made) co_return made;
  }
  co_return status_of(co_await call_api(stage, core::CreateObject{std::move(object)}));
}

Task<Status> apply_object(Stage& stage, core::Object initial,
                          std::function<void(core::Object&)> edit) {
  const auto patched = co_await call_api(stage, core::PatchObject{initial.key, {}, edit});
  if (!patched.failed_with(Code::not_found)) co_return status_of(patched);
  edit(initial);
  co_return co_await create_object(stage, std::move(initial));
}

}  // namespace stalemate::world
