#include "stalemate/invariants/volumes.hpp"

#include "pods/pods.hpp"
#include "stalemate/core/manifests/document.hpp"
#include "stalemate/core/objects/built_in_kinds.hpp"
#include "stalemate/core/volumes/controller.hpp"
#include "stalemate/core/volumes/probes.hpp"
#include "statefulsets/statefulsets.hpp"

namespace stalemate::world {
namespace {

constexpr const char* claims_subsystem = "claims";
constexpr const char* volume_controller = "volume-controller";

void edit_set_with_claims(const Value& args, core::Object& set) {
  static const core::ClaimTemplate data{
      .name = "data",
      .spec = core::JsonText(
          R"({"accessModes":["ReadWriteOnce"],"resources":{"requests":{"storage":"1Gi"}},"volumeMode":"Filesystem"})")};
  auto spec = set.spec.as<core::StatefulSetSpec>();
  if (spec.selector.empty()) {
    spec.selector = {{"app", set.name()}};
    spec.pod_template = plain_template("app", set.name(), "v1");
    spec.service_name = set.name();
  }
  if (spec.claims.empty()) spec.claims = {data};
  take_count(args, "replicas", spec.replicas);
  take_image(args, spec.pod_template);
  take_count(args, "first-ordinal", spec.first_ordinal);
  take_seconds(args, "min-ready", spec.min_ready_seconds);
  if (args["parallel"].given()) spec.parallel = args["parallel"].flag();
  if (args["when-deleted"].given())
    spec.delete_claims_with_set = args["when-deleted"].text() == "Delete";
  if (args["when-scaled"].given())
    spec.delete_claims_when_scaled = args["when-scaled"].text() == "Delete";
  set.spec = core::Payload(std::move(spec));
}

Task<Status> apply_set_with_claims(Stage& stage, Value args) {
  core::Object initial{.key = key_in(args, core::stateful_set_kind)};
  return apply_object(stage, std::move(initial),
                      std::bind_front(edit_set_with_claims, std::move(args)));
}

sim::Table::Row claim_cells(const core::Object& claim) {
  return {core::manifest::member_of(
              core::manifest::from_json_text(claim.status.as<core::JsonText>()), "phase") ==
          "Bound"};
}

std::unique_ptr<core::WorkloadController> start_provisioner(Process& process,
                                                            std::vector<Address> servers) {
  return core::start_volume_controller(process, std::move(servers), true);
}

}  // namespace

void add_volumes(Objects& objects) {
  add_pod_control(objects);
  sim::WorldType& world = objects.world();
  world.subsystems.push_back({claims_subsystem,
                              "StatefulSets with PersistentVolumeClaims.",
                              {statefulsets_subsystem, pods_subsystem},
                              draw_kubernetes});
  objects.add_kind({core::built_in_kind(core::claim_kind),
                    claims_subsystem,
                    {"data-web-0", "data-web-1", "data-db-0"}});
  add_controller_on_demand(objects,
                           {.name = volume_controller,
                            .calls = {informer_calls(core::claim_kind, {"patch", "update-status"}),
                                      informer_calls(core::pod_kind)},
                            .finalizers = {{core::claim_kind, core::claim_protection_finalizer}},
                            .subsystem = claims_subsystem},
                           core::claim_kind, start_provisioner);
  add_controller_checks<ledger::VolumeLedger>(
      world, volume_controller, invariants::volume_checks(),
      [](Address /*controller*/, ledger::ObjectLedger& ledger) {
        invariants::add_volume_rules(ledger);
      });
  add_probes(world, core::probe::volumes);

  const auto policy = [](std::string name, std::string doc) {
    return param::choice(std::move(name), std::move(doc), {"Retain", "Delete"});
  };
  world.add_request(
      {"apply-set-with-claims",
       "Create a StatefulSet whose pods each have a claim `data-POD`, or change the fields given.",
       claims_subsystem, kubernetes_feature, 15, true},
      {object_name_param("name", "Its name."), namespace_param(), replicas_param(),
       template_param(),
       policy("when-deleted", "What becomes of the claims when the set is deleted."),
       policy("when-scaled", "What becomes of a pod's claim when the pod is scaled away."),
       param::integer("first-ordinal", "The ordinal of its first pod; 0 at first.")
           .between(0, 100'000)
           .pool({1, 0})
           .drawn(Drawn::rarely),
       min_ready_param(),
       param::flag("parallel", "Pods do not wait for each other. It cannot change.")
           .drawn(Drawn::rarely)},
      apply_set_with_claims);
  objects
      .add_table("claims", core::claim_kind,
                 {param::flag("bound", "Whether its status says that it has a volume.")},
                 claim_cells)
      .twin = sim::TwinRole::history;
}

}  // namespace stalemate::world
