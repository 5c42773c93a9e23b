// Breaches in the object store, its controllers and the cloud.
#include "invariants/breach.hpp"
#include "stalemate/records/object_requests.hpp"

namespace stalemate::test {
namespace {

using core::Object;
using core::ObjectPtr;
using sim::Stage;

const core::ObjectKey web{core::stateful_set_kind, {"default", "web"}};
const core::ObjectKey first_pod{core::pod_kind, {"default", "web-0"}};

/// A set with two pods is at rest, and then come `steps`.
std::string with_set(const std::string& steps) {
  return "world: {kubernetes: {}}\n"
         "steps: [apply-statefulset: {name: web, replicas: 2}, settle, " +
         steps + "]";
}

std::string with_balancer(const std::string& steps) {
  return "world: {kubernetes: {}}\n"
         "steps: [apply-service: {name: web, type: LoadBalancer, internal: true, "
         "traffic-policy: Local}, settle, " +
         steps + "]";
}

template <class Request>
Tampering rogue(std::string process, Request request) {
  return [=](Stage& stage) { go_rogue(stage, process, "api-server", request); };
}

/// Announces a change that was never made: `edit` of the set, or its removal if there is no edit.
template <class Record>
Tampering forge(void (*edit)(Object&)) {
  return [edit](Stage& stage) {
    const ObjectPtr before = world::stored_objects(stage).find(web);
    auto edited = std::make_shared<Object>(*before);
    if (edit != nullptr) edit(*edited);
    const ObjectPtr after = edited;
    const Record old_record{{before}};
    const Record new_record{{after}};
    stage.host("statefulset-controller")
        .process()
        ->publish(&old_record, edit != nullptr ? &new_record : nullptr);
  };
}

struct HalfWrite {
  using Reply = Done;
  static Subject subject() { return {.op = "half-write", .writes = true}; }
};

void write_and_refuse(Stage& stage) {
  Process& server = *stage.host("api-server").process();
  server.serve<HalfWrite>([&stage, &server](const HalfWrite&) -> Status {
    const ObjectPtr set = world::stored_objects(stage).find(web);
    const core::StoredObject record{set};
    server.publish(&record, &record);
    return Error{Code::conflict};
  });
  go_rogue(stage, "kubelet", "api-server", HalfWrite{});
}

/// Sends `request` every ten seconds, for longer than any settle takes.
template <class MakeRequest>
Tampering nag(MakeRequest request) {
  return [request](Stage& stage) {
    for (int turn = 0; turn < 100; ++turn) {
      go_rogue(stage, "kubelet", "api-server", request(turn), turn * 10s);
    }
  };
}

core::PatchObject relabel(int turn) {
  return {web, {}, [turn](Object& set) { set.labels["turn"] = std::to_string(turn); }};
}

core::DeleteObject delete_absent(int /*turn*/) {
  return {{core::pod_kind, {"default", "absent"}}};
}

/// Puts a server in the API server's place that has only this handler, which gets the set as it is.
template <class Request, class Handler>
Tampering impersonate_api_server(Request request, Handler handler) {
  return [=](Stage& stage) {
    sim::Host& server = stage.host("api-server");
    server.crash();
    server.set_boot([&stage, handler](Process& process) {
      process.serve<Request>([&stage, &process, handler](const Request&) -> Result<ObjectPtr> {
        return handler(process, world::stored_objects(stage).find(web));
      });
      return nullptr;
    });
    server.restart();
    go_rogue(stage, "kubelet", "api-server", request);
  };
}

ObjectPtr answer_with_first_version(Process& /*server*/, const ObjectPtr& set) {
  auto older = std::make_shared<Object>(*set);
  older->version = 1;
  return older;
}

ObjectPtr write_regardless(Process& server, const ObjectPtr& set) {
  const core::StoredObject record{set};
  server.publish(&record, &record);
  return set;
}

void read_without_pause(Stage& stage) {
  for (int turn = 0; turn < 6'000; ++turn)
    go_rogue(stage, "kubelet", "api-server", core::GetObject{web}, 3min + turn * 10ms);
}

void empty_owner_indexes(Stage& stage) {
  for (const ledger::ObjectCopy& copy :
       world::ledger_of(stage).get<ledger::ObjectLedger>().copies()) {
    if (copy.by_owner != nullptr) writable(*copy.by_owner).clear();
  }
}

}  // namespace

std::vector<Breach> object_breaches() {
  const std::string controller = "statefulset-controller";
  const std::string hold = "add-finalizer: {kind: StatefulSet, name: web}, ";
  const std::string update = "apply-statefulset: {name: web, template: v2}";
  const std::string delete_set = "delete: {kind: StatefulSet, name: web}";
  return {
      {"copies-converge", "a process's copy of an object differs from the store",
       with_set("tamper, " + update), freeze_process("garbage-collector")},
      {"derived-tables-agree", "a cache's index by owner differs from its objects",
       with_set("tamper"), empty_owner_indexes},
      {"derived-tables-agree", "a set's status miscounts its pods",
       with_set("tamper, delete: {kind: Pod, name: web-0}"), kill_process(controller)},
      {"wanted-not-removed", "a controller deleted a Pod that was wanted", with_set("tamper"),
       rogue("garbage-collector", core::DeleteObject{first_pod})},
      {"rollout-finishes", "a rolling update never reached a pod", with_set("tamper, " + update),
       kill_process(controller)},
      {"rollout-finishes", "a set never made one of its pods",
       with_set("tamper, apply-statefulset: {name: web, replicas: 3}"), kill_process(controller)},
      {"rollout-limits-hold", "a pod below the partition was replaced",
       with_set("apply-statefulset: {name: web, partition: 1, template: v2}, settle, tamper"),
       rogue(controller, core::DeleteObject{first_pod})},
      {"rollout-limits-hold", "a pod was replaced before the one above it was updated and ready",
       with_set("apply-statefulset: {name: web, template: broken}, settle, tamper"),
       rogue(controller, core::DeleteObject{first_pod})},
      {.invariant = "history-minimal",
       .what = "a set got a second revision of one template",
       .scenario = with_set("stale-cache: {process: " + controller +
                            ", kind: ControllerRevision, for: 3s}, " + update),
       .defect = "revision-duplicate-on-stale-cache"},
      {"history-minimal", "a set keeps more unused revisions than its limit",
       with_set(update + ", settle, tamper, apply-statefulset: {name: web, history-limit: 0}"),
       kill_process(controller)},
      {.invariant = "revisions-faithful",
       .what = "a set's update revision holds another template",
       .scenario = with_set("collide-revision: {statefulset: web, template: v2}, " + update),
       .defect = "revision-collision-reused"},
      {"revisions-faithful", "a set's update revision is gone",
       with_set("tamper, delete-revision: {statefulset: web, template: v1}"),
       kill_process(controller)},
      {"finalizers-hold", "an object left the store with a finalizer on it",
       with_set(hold + "tamper"), forge<core::StoredObject>(nullptr)},
      {"finalizers-hold", "a controller dropped a finalizer that is not its own",
       with_set(hold + "tamper"),
       rogue(controller, core::remove_finalizer({.key = web}, {}, "example.com/hold"))},
      {"deletion-completes", "an object refers to an owner that is gone",
       with_set("tamper, " + delete_set), kill_process("garbage-collector")},
      {"deletion-completes", "an object outlived the deletion of its namespace",
       with_set("apply-configmap: {name: a, namespace: shop}, tamper, delete-namespace: "
                "{namespace: shop}"),
       kill_process("namespace-controller")},
      {.invariant = "deletion-completes",
       .what = "a controller never released its finalizer",
       .scenario = with_balancer("apply-service: {name: web, drain-on-delete: true}, "
                                 "delete: {kind: Service, name: web}"),
       .defect = "finalizing-blanket-ban"},
      {.invariant = "no-leaked-resources",
       .what = "a cloud resource is left that no Service wants",
       .scenario = with_balancer("crash: {process: service-controller}, "
                                 "apply-service: {name: web, traffic-policy: Cluster}, "
                                 "delete: {kind: Service, name: web}"),
       .defect = "cleanup-from-current-spec"},
      {"no-leaked-resources", "a load balancer lacks a part that its Service wants",
       with_balancer("tamper, apply-service: {name: web, ports: [443]}"),
       kill_process("service-controller")},
      {"versions-track-change", "an object changed without taking a new version",
       with_set("tamper"), forge<core::StoredObject>([](Object& set) { set.labels["a"] = "b"; })},
      {"no-going-back", "a cache replaced an object with an older one", with_set("tamper"),
       forge<core::CachedObject>([](Object& set) { --set.version; })},
      {"no-going-back", "a cache dropped an object that still exists", with_set("tamper"),
       forge<core::CachedObject>(nullptr)},
      {"no-going-back", "a consistent read was answered from an older state", with_set("tamper"),
       impersonate_api_server(core::GetObject{web}, answer_with_first_version)},
      {"requests-honoured", "a write landed although its precondition did not hold",
       with_set("tamper"),
       impersonate_api_server(core::DeleteObject{web, {.version = 1}}, write_regardless)},
      {"refusal-changes-nothing", "a request was refused, but changed something",
       with_set("tamper"), write_and_refuse},
      {"goes-quiet", "a process repeats a call without pause", with_set("tamper"),
       read_without_pause},
      {"goes-quiet", "objects still change at rest", with_set("tamper"), nag(relabel)},
      {"goes-quiet", "a refused write is still being tried at rest", with_set("tamper"),
       nag(delete_absent)},
  };
}

}  // namespace stalemate::test
