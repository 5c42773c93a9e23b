#pragma once

#include <functional>
#include <string>

#include "stalemate/records/object_requests.hpp"
#include "stalemate/world/objects.hpp"

// What verbs do as the user, much as kubectl would.
namespace stalemate::world {

template <class Request>
auto call_api(sim::Stage& stage, Request request) {
  return stage.user().call(stage.running_one_of(api_servers(stage)), std::move(request),
                           user_timeout);
}

/// Makes the object's namespace too, if need be.
Task<Status> create_object(sim::Stage& stage, core::Object object);

/// Edits the object, or if there is none, creates `initial` with the same edit.
Task<Status> apply_object(sim::Stage& stage, core::Object initial,
                          std::function<void(core::Object&)> edit);

/// The key that a step's `namespace` and `name` give.
inline core::ObjectKey key_in(const sim::Value& args, std::string_view kind,
                              std::string_view name = "name") {
  return {kind, {args["namespace"].text(), args[name].text()}};
}

}  // namespace stalemate::world
