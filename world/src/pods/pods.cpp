#include "pods/pods.hpp"

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "stalemate/core/pods/probes.hpp"
#include "stalemate/core/pods/templates.hpp"
#include "statefulsets/statefulsets.hpp"

namespace stalemate::world {
namespace {

void list_set_timers(Stage& stage, Timers& timers) {
  for (const auto& [name, set] : stored_objects(stage).of_kind(core::stateful_set_kind)) {
    const auto& spec = set->spec.as<core::StatefulSetSpec>();
    // Each pod may be made, and then replaced.
    timers.waits =
        std::max(timers.waits, (std::int64_t{spec.replicas} + 1) * spec.min_ready_seconds * 2);
  }
}

}  // namespace

void add_pod_control(Objects& objects) {
  sim::WorldType& world = objects.world();
  const auto has = [&](std::string_view name) {
    return std::ranges::count(world.subsystems, name, &sim::Subsystem::name) > 0;
  };
  if (has(pods_subsystem)) return;
  if (!has(statefulsets_subsystem))
    throw std::invalid_argument("add StatefulSets first: they bring pods and the kubelet");
  world.subsystems.push_back({pods_subsystem,
                              "Pods that become unready, end, are deleted or lose their labels.",
                              {objects_subsystem},
                              draw_kubernetes});
  for (sim::Subsystem& subsystem : world.subsystems) {
    if (subsystem.name == statefulsets_subsystem) subsystem.brings.emplace_back(pods_subsystem);
  }
  add_demand_part(world);
  add_timers_part(world);
  add_timers(world, list_set_timers);
  add_probes(world, core::probe::pods);
  declare_pod_verbs(world);
}

core::PodTemplate plain_template(std::string_view label, const std::string& value,
                                 const std::string& image, std::string_view restart_policy) {
  using core::manifest::to_json_string;
  std::string json = R"({"metadata":{"labels":{")";
  json.reserve(400);
  json.append(label).append(R"(":)").append(to_json_string(value));
  json.append(R"(}},"spec":{"containers":[{"image":)").append(to_json_string(image));
  json.append(
      R"(,"imagePullPolicy":"IfNotPresent","name":"main","resources":{},)"
      R"("terminationMessagePath":"/dev/termination-log",)"
      R"("terminationMessagePolicy":"File"}],"dnsPolicy":"ClusterFirst","restartPolicy":")");
  json.append(restart_policy);
  json.append(R"(","schedulerName":"default-scheduler","securityContext":{},)"
              R"("terminationGracePeriodSeconds":30}})");
  return {core::JsonText(std::move(json)),
          std::make_shared<const core::Labels>(core::Labels{{std::string(label), value}}), image};
}

void take_image(const Value& args, core::PodTemplate& pod_template) {
  if (args["template"].given() && args["template"].text() != pod_template.image)
    pod_template = core::manifest::with_image(pod_template, args["template"].text());
}

void take_count(const Value& args, std::string_view key, int& field) {
  if (args[key].given()) field = static_cast<int>(args[key].integer());
}

void take_seconds(const Value& args, std::string_view key, int& field) {
  if (args[key].given()) field = static_cast<int>(args[key].duration() / 1s);
}

Param template_param() {
  return param::text("template", "The pods' image. One that starts with 'broken' never runs.")
      .pool({"v1", "v2", "v3", "broken"})
      .as_setting();
}

Param replicas_param() {
  constexpr std::int64_t most_pods = 100'000;
  return param::integer("replicas", "How many pods; 1 at first.")
      .counting_work()
      .between(0, most_pods)
      .pool({1, 2, 3, 0});
}

Param seconds_param(std::string name, std::string doc) {
  return param::duration(std::move(name), std::move(doc))
      .checked_by([](const Value& value, const Context& /*context*/) {
        if (value.duration() % 1s != 0s || value.duration() / 1s >= std::numeric_limits<int>::max())
          throw sim::InputError("Kubernetes takes only whole seconds here, and fewer than 2^31",
                                value.position());
      });
}

Param min_ready_param() {
  return seconds_param("min-ready", "How long a pod must be ready to count as available.")
      .pool({0s, 2s, 20s})
      .drawn(Drawn::rarely);
}

Param template_column() {
  return param::text("template", "The image of its template.")
      .holding(sim::values_given({{"", "template"},
                                  {"apply", "object.spec.template.spec.containers.image"},
                                  {"apply", "object.spec.containers.image"},
                                  {"patch", "merge.spec.template.spec.containers.image"}},
                                 {"v1"}));
}

}  // namespace stalemate::world
