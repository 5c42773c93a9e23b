// Verbs for pods. Most pods have made-up names, so a step can name the workload in their place.
#include <algorithm>
#include <tuple>

#include "pods/pods.hpp"
#include "stalemate/core/pods/lifecycle.hpp"

namespace stalemate::world {
namespace {

using core::ObjectPtr;

bool belongs_to(const core::ObjectTables& store, const core::Object& object,
                const std::string& workload) {
  const core::OwnerReference* owner = object.controller();
  if (owner == nullptr || owner->name == workload) return owner != nullptr;
  const ObjectPtr between = store.find({owner->kind, {object.ns(), owner->name}});
  return between && between->controller() != nullptr && between->controller()->name == workload;
}

/// The user looks at the store, as with `kubectl get pods`.
Result<std::vector<ObjectPtr>> pods_in(const Stage& stage, const Value& args) {
  const core::ObjectTables& store = stored_objects(stage);
  const core::ObjectKey key = key_in(args, core::pod_kind);
  std::vector<ObjectPtr> pods;
  if (ObjectPtr named = store.find(key)) {
    pods.push_back(std::move(named));
  } else {
    for (const auto& [name, pod] : store.of_kind(core::pod_kind)) {
      const bool active = !pod->deleted && !pod->status.as<core::PodStatus>().finished();
      if (name.ns == key.name.ns && active && belongs_to(store, *pod, key.name.name))
        pods.push_back(pod);
    }
  }
  std::ranges::sort(pods, {},
                    [](const ObjectPtr& pod) { return std::tie(pod->created, pod->name()); });
  const std::int64_t skipped = args["nth"].given() ? args["nth"].integer() - 1 : 0;
  if (std::ssize(pods) <= skipped)
    return Error{Code::not_found, "there is no such pod, and no workload of that name has one"};
  if (args["all"].flag()) return std::vector(pods.begin() + skipped, pods.end());
  return std::vector{pods[static_cast<std::size_t>(skipped)]};
}

template <class MakeRequest>
sim::Verb::Request for_each_pod(MakeRequest make) {
  return [make](Stage& stage, Value args) {
    return [](Stage* in, Value given, MakeRequest request_for) -> Task<Status> {
      const Result<std::vector<ObjectPtr>> pods = pods_in(*in, given);
      if (!pods) co_return pods.error();
      for (const ObjectPtr& pod : *pods) {
        if (const auto answer = co_await call_api(*in, request_for(*in, *pod, given)); !answer)
          co_return answer.error();
      }
      co_return Done{};
    }(&stage, std::move(args), make);
  };
}

core::RewriteObject state_change(Stage& stage, const core::Object& pod, const Value& args) {
  return core::set_pod_state(pod, from_text<core::PodState>(args["state"].text()),
                             stage.user().wall_time());
}

core::DeleteObject pod_deletion(Stage& /*stage*/, const core::Object& pod, const Value& args) {
  return {.key = pod.key,
          .preconditions = core::Preconditions::same_object(pod),
          .skip_grace_period = args["force"].flag()};
}

core::PatchObject relabelling(Stage& /*stage*/, const core::Object& pod, const Value& args) {
  return {pod.key, core::Preconditions::same_object(pod),
          [app = args["app"].text()](core::Object& edited) { edited.labels = {{"app", app}}; }};
}

Task<Status> create_pod(Stage& stage, Value args) {
  const core::PodTemplate from = plain_template("app", args["app"].text(), args["template"].text());
  return create_object(stage, {.key = key_in(args, core::pod_kind),
                               .labels = *from.labels,
                               .spec = core::Payload(core::PodSpec{from})});
}

std::vector<Param> pod_params(std::vector<Param> own) {
  own.insert(
      own.begin(),
      {object_name_param(
           "name",
           "A pod, or else a workload, of whose running and pending pods the oldest is meant."),
       namespace_param(),
       param::integer("nth", "Take the workload's nth oldest pod in its place.")
           .between(1, 100'000)
           .pool({2, 3})
           .drawn(Drawn::rarely),
       param::flag("all", "Take all the younger pods too.").drawn(Drawn::rarely)});
  return own;
}

}  // namespace

void declare_pod_verbs(sim::WorldType& world) {
  const auto verb = [](std::string name, std::string doc, int weight) {
    sim::Verb declared{std::move(name), std::move(doc), pods_subsystem, kubernetes_feature, weight};
    if (declared.name != "create-pod") declared.targets = {"pods"};
    return declared;
  };
  const Param app =
      param::text("app", "The value of its label `app`, which the workload of that name selects.")
          .required()
          .pool({"web", "db", "none"});
  world.add_request(
      verb("set-pod", "Make a pod ready or unready, or let it succeed or fail.", 10),
      pod_params({param::choice<core::PodState>("state", "What it becomes.").required()}),
      for_each_pod(state_change));
  world.add_request(
      verb("delete-pod", "Delete a pod.", 3),
      pod_params({param::flag("force", "Do not wait for it to stop.").drawn(Drawn::rarely)}),
      for_each_pod(pod_deletion));
  world.add_request(verb("label-pod", "Replace all of a pod's labels with one.", 1),
                    pod_params({app}), for_each_pod(relabelling));
  world.add_request(verb("create-pod", "Create a pod that has no owner.", 1),
                    {param::text("name", "Its name.").required().pool({"solo", "db"}),
                     namespace_param(), app, template_param().by_default("v1")},
                    create_pod);
}

}  // namespace stalemate::world
