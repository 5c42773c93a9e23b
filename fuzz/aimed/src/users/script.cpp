#include "users/script.hpp"

#include <algorithm>

#include "samples/admission.hpp"
#include "stalemate/sim/plan/json_values.hpp"

namespace stalemate::aimed {
namespace {

constexpr Duration spare_time = 2s;
/// A slower program is slow to begin, as one with a schedule is, and not at each request.
constexpr Duration longest_usual_wait = 12s;
constexpr const char* owner_name = "owner";

std::string namespace_of(const Json& manifest) {
  return manifest["metadata"].value("namespace", "default");
}

}  // namespace

Script& Script::add(const char* verb, Value keys, std::vector<sim::Field> more) {
  if (!steps_.empty()) steps_.push_back(wait_of(*world_, wait_));
  for (sim::Field& field : more) keys.set(field.key, std::move(field.value));
  steps_.push_back({world_->find_verb(verb), std::move(keys)});
  wait_ = std::min<Duration>(
      std::chrono::ceil<std::chrono::seconds>(sample_->reaction_time) + spare_time,
      longest_usual_wait);
  return *this;
}

Value Script::keys_of_sample() const {
  return keys_of(manifest_, sample_->is_namespaced);
}

Value Script::keys_of_child(const Child& child) const {
  Value keys = Value::record({{"kind", child.kind}, {"name", child.name}});
  const std::string ns =
      child.ns == namespace_of(sample_->manifest) ? namespace_of(manifest_) : child.ns;
  if (!ns.empty() && ns != "default") keys.set("namespace", ns);
  return keys;
}

Script& Script::prepare() {
  if (sample_->companions.empty()) return *this;
  Value objects = Value::list();
  for (const Value& companion : sample_->companions) {
    Json json = document_of(companion);
    if (namespace_of(manifest_) != namespace_of(sample_->manifest) &&
        namespace_of(json) == namespace_of(sample_->manifest))
      json["metadata"]["namespace"] = namespace_of(manifest_);
    objects.append(sim::value_of(json));
  }
  return add("apply", Value::record({{"objects", std::move(objects)}}));
}

Script& Script::create(const Edit* edit) {
  Json object = manifest_;
  if (edit != nullptr) object.merge_patch(edit->patch);
  add("apply", Value::record({{"objects", Value::list({sim::value_of(object)})}}));
  // Scheduled work falls due by the clock, however soon or late the sample was created.
  if (sample_->reaction_time > longest_usual_wait) wait_ = 1min + spare_time;
  return *this;
}

Script& Script::patch(const Json& merge) {
  return add("patch", keys_of_sample(), {{"merge", sim::value_of(merge)}});
}

Script& Script::remove(const char* propagation) {
  if (propagation == nullptr) return add("delete", keys_of_sample());
  return add("delete", keys_of_sample(), {{"propagation", propagation}});
}

Script& Script::hold() {
  return add("add-finalizer", keys_of_sample());
}

Script& Script::release() {
  return add("remove-finalizer", keys_of_sample());
}

Script& Script::move_to(const std::string& ns) {
  manifest_["metadata"]["namespace"] = ns;
  return *this;
}

Script& Script::delete_through_an_owner() {
  const Value owner = Value::record({{"kind", "ConfigMap"}, {"name", owner_name}});
  const std::vector<sim::Field> place{{"namespace", namespace_of(manifest_)}};
  add("apply-configmap", Value::record({{"name", owner_name}}), place);
  add("set-owners", keys_of_sample(), {{"owners", Value::list({owner})}});
  return add("delete", owner, place);
}

Script& Script::delete_child(const Child& child) {
  return add("delete", keys_of_child(child));
}

Script& Script::edit_child(const Child& child) {
  return add("patch", keys_of_child(child), {{"merge", sim::value_of(child.drift)}});
}

Script& Script::disown_child(const Child& child) {
  return add("set-owners", keys_of_child(child), {{"owners", Value::list()}});
}

Script& Script::set_pod(const Child& pod, const char* state) {
  Value keys = keys_of_child(pod);
  keys.erase("kind");
  return add("set-pod", std::move(keys), {{"state", state}});
}

Script& Script::delete_pod(const Child& pod) {
  Value keys = keys_of_child(pod);
  keys.erase("kind");
  return add("delete-pod", std::move(keys));
}

}  // namespace stalemate::aimed
