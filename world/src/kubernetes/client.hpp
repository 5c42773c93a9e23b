#pragma once

#include "kubernetes/kubernetes.hpp"

// What the verbs do as the user, much as kubectl would.
namespace stalemate::world {

template <class Request>
auto call_api(Stage& stage, Request request) {
  const Address server = stage.running_one_of(stage.part<KubernetesPart>().api_servers);
  return stage.user().call(server, std::move(request), user_timeout);
}

/// Makes the object's namespace too, if need be.
Task<Status> create_object(Stage& stage, core::Object object);

/// Edits the object, or if there is none, creates `initial` with the same edit.
Task<Status> apply_object(Stage& stage, core::Object initial,
                          std::function<void(core::Object&)> edit);

/// `text` as a JSON string, with its quotes.
std::string json_string(const std::string& text);

/// The key that a step's `namespace` and `name` give.
inline core::ObjectKey key_in(const Value& args, std::string_view kind,
                              std::string_view name = "name") {
  return {kind, {args["namespace"].text(), args[name].text()}};
}

/// All kinds draw from the same few names, so that a key which lacks its kind would show.
inline Param object_name_param(std::string name, std::string doc) {
  return param::text(std::move(name), std::move(doc)).required().pool({"web", "db"});
}

inline void set_finalizer(core::Object& object, std::string_view finalizer, bool present) {
  if (!present) {
    std::erase(object.finalizers, finalizer);
  } else if (!object.has_finalizer(finalizer)) {
    object.finalizers.emplace_back(finalizer);
  }
}

}  // namespace stalemate::world
