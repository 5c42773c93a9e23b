#include "stalemate/core/objects/definitions.hpp"
#include "stalemate/records/object_requests.hpp"

namespace stalemate::core {

ObjectPtr definition_of(const ObjectTables& tables, std::string_view kind) {
  for (const auto& [name, definition] : tables.of_kind(definition_kind)) {
    const auto& spec = definition->spec.as<DefinitionSpec>();
    if (spec.taken_name.empty() && spec.kind->name == kind) return definition;
  }
  return nullptr;
}

Task<Status> empty_definition(ServerList& api, ObjectPtr definition) {
  const auto& spec = definition->spec.as<DefinitionSpec>();
  Result<ObjectList> list = ObjectList();
  if (spec.taken_name.empty()) list = co_await api.call(ListObjects{spec.kind->name});
  if (!list) co_return list.error();
  if (list->items.empty()) {
    co_return status_of(
        co_await api.call(remove_finalizer(*definition, Preconditions::same_object(*definition),
                                           definition_finalizer)),
        Code::not_found);
  }

  // After the list, and not before: it may be of a new definition with the same name.
  const Result<ObjectPtr> live = co_await api.call(GetObject{definition->key});
  if (!live) co_return status_of(live, Code::not_found);
  if ((*live)->uid != definition->uid) co_return Done{};
  for (const ObjectPtr& object : list->items) {
    if (object->deleted) continue;
    // One that cannot be deleted must not keep the others. The next pass finds it again.
    static_cast<void>(
        co_await api.call(DeleteObject{object->key, Preconditions::same_object(*object)}));
  }
  co_return Error{Code::unavailable, definition->key.text() + " still has objects"};
}

}  // namespace stalemate::core
