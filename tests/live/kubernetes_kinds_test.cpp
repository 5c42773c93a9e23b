// A kind that is added in one place has its store, verbs, table, faults, invariants and HTTP form.
#include <gmock/gmock.h>

#include "live/kubernetes_world.hpp"
#include "stalemate/parts.hpp"
#include "support/play.hpp"

namespace stalemate::api {
namespace {

using ::testing::HasSubstr;

constexpr const char* widget_schema = R"({"type": "object", "properties": {
  "spec": {"type": "object", "properties": {
    "replicas": {"type": "integer", "minimum": 0, "default": 1}, "ratio": {"type": "number"}}},
  "status": {"type": "object", "properties": {"phase": {"type": "string"}}}}})";

Json widget_definition(const std::string& group = "example.com") {
  const Json scale{{"specReplicasPath", ".spec.replicas"},
                   {"statusReplicasPath", ".status.replicas"}};
  const Json version{{"name", "v1"},
                     {"served", true},
                     {"storage", true},
                     {"schema", {{"openAPIV3Schema", Json::parse(widget_schema)}}},
                     {"subresources", {{"status", Json::object()}, {"scale", scale}}}};
  return {{"apiVersion", "apiextensions.k8s.io/v1"},
          {"kind", "CustomResourceDefinition"},
          {"metadata", {{"name", "widgets." + group}}},
          {"spec",
           {{"group", group},
            {"scope", "Namespaced"},
            {"names", {{"kind", "Widget"}, {"plural", "widgets"}}},
            {"versions", Json::array({version})}}}};
}

std::string apply_step(const Json& object, const std::string& answer = "ok") {
  return to_text({{"apply", {{"object", object}, {"answer", answer}}}});
}

class UsersWorld : public ::testing::Test {
 protected:
  UsersWorld() { add_http_verb(type, responses); }

  std::string complaints_after(const std::vector<std::string>& steps,
                               const sim::RunOptions& options = {}) {
    type.validate();
    std::string text = "world: {kubernetes: {api-servers: 2}}\nsteps:\n";
    for (const std::string& step : first_steps) text += "  - " + step + "\n";
    for (const std::string& step : steps) text += "  - " + step + "\n";
    return test::complaints(test::play(type, text, options));
  }
  Json body(std::size_t index) const { return Json::parse(responses.at(index).body); }

  sim::WorldType type;
  world::Objects objects = world::add_object_store(type);
  std::vector<Response> responses;
  std::vector<std::string> first_steps;
  const std::string widgets = "/apis/example.com/v1/namespaces/shop/widgets";
  const std::string apply_demo =
      "apply: {object: {apiVersion: example.com/v1, kind: Widget, "
      "metadata: {name: demo, namespace: shop}, spec: {ratio: 0.5}}, answer: ok}";
};

/// The parameter says whether it is added from a description while the run goes on.
class AddedKind : public UsersWorld, public ::testing::WithParamInterface<bool> {
 protected:
  AddedKind() {
    if (GetParam()) {
      first_steps.push_back(apply_step(widget_definition()));
    } else {
      objects.add_kind({{.name = std::string("Widget"),
                         .has_generation = true,
                         .scale = core::ScalePaths(),
                         .schema = core::Schema(widget_schema)}});
    }
    first_steps.push_back(apply_demo);
  }
};

TEST_P(AddedKind, HasVerbsAndAnHttpForm) {
  const std::string patch = "patch: {kind: Widget, name: demo, namespace: shop, ";
  EXPECT_EQ(
      complaints_after(
          {http_step("GET", widgets + "/demo"), patch + "merge: {spec: {replicas: 3}}, answer: ok}",
           patch + "merge: {spec: {replicas: -1}}, answer: refused}",
           patch + "merge: {spec: {replicas: '3'}}, answer: refused}",
           patch + "merge: {spec: {replica: 3}}, answer: refused}",
           patch + "merge: {status: {phase: Ready}}, answer: refused}",
           patch + "merge: {status: {phase: 1}}, subresource: status, answer: refused}",
           patch + "merge: {status: {phase: Ready}}, subresource: status, answer: ok}",
           http_step("PATCH", widgets + "/demo/scale", {{"spec", {{"replicas", 4}}}}),
           http_step("PATCH", widgets + "/demo", {{"spec", {{"unknown", 1}}}}),
           http_step("GET", "/apis/example.com/v1")}),
      "");
  EXPECT_EQ(to_text(body(0)["spec"]), R"({"ratio":0.5,"replicas":1})");
  EXPECT_EQ(to_text(body(2)["spec"]), R"({"ratio":0.5,"replicas":4})");
  EXPECT_EQ(to_text(body(2)["status"]), R"({"phase":"Ready"})");
  EXPECT_EQ(to_text(body(2)["metadata"]["generation"]), "3");
  EXPECT_THAT(responses.at(3).body, HasSubstr(R"("name":"widgets/status")"));
}

TEST_P(AddedKind, HasATableFaultsAndBothControllers) {
  EXPECT_EQ(
      complaints_after(
          {"apply-configmap: {name: child, namespace: shop, owners: [{kind: Widget, name: demo}]}",
           "settle", "stale-cache: {process: garbage-collector, kind: Widget, for: 5s}",
           "delete: {kind: Widget, name: demo, namespace: shop, propagation: Foreground}",
           "wait: 4s", "expect: {table: objects, where: {namespace: shop}, count: 2}", "settle",
           "expect: {table: objects, where: {namespace: shop}, count: 0}", apply_demo,
           "expect: {table: objects, where: {kind: Widget}, count: 1}",
           "crash: {process: api-server, for: 1s}",
           "crash: {process: namespace-controller, for: 1s}",
           "delete-namespace: {namespace: shop, answer: ok}", "settle",
           "expect: {table: objects, where: {kind: Widget}, count: 0}"}),
      "");
}

Task<Status> stop_the_collector(sim::Stage& stage, sim::Value /*args*/) {
  stage.host("garbage-collector").crash();
  co_return Done{};
}

TEST_P(AddedKind, IsJudgedByTheGenericInvariants) {
  type.add_request({"stop-collector", "Do what no fault can."}, {}, stop_the_collector);
  EXPECT_THAT(complaints_after(
                  {"stop-collector",
                   "delete: {kind: Widget, name: demo, namespace: shop, propagation: Orphan}"}),
              HasSubstr("never released its finalizer"));
}

INSTANTIATE_TEST_SUITE_P(Kinds, AddedKind, ::testing::Bool(),
                         [](const auto& each) { return each.param ? "AtRunTime" : "InTheWorld"; });

TEST_F(UsersWorld, ADeletedDefinitionIsExcusedOnlyWhileItsObjectsAreBeingDeleted) {
  type.add_request({"stop-collector", "Do what no fault can."}, {}, stop_the_collector);
  EXPECT_THAT(
      complaints_after({apply_step(widget_definition()), apply_demo, "stop-collector",
                        "delete: {kind: CustomResourceDefinition, name: widgets.example.com}"}),
      HasSubstr("never released its finalizer"));
}

TEST_F(UsersWorld, KindsOfOneNameInTwoGroupsStayApart) {
  objects.add_kind({{.name = "Widget", .group = "other.example"}});
  EXPECT_EQ(complaints_after(
                {apply_step(widget_definition()), apply_demo,
                 "expect: {table: objects, where: {kind: Widget.example.com}, count: 1}",
                 http_step("GET", widgets), http_step("GET", "/apis/other.example/v1/widgets")}),
            "");
  EXPECT_EQ(to_text(body(0)["items"][0]["kind"]), R"("Widget")");
  EXPECT_TRUE(body(1)["items"].empty());
}

TEST_F(UsersWorld, AManifestCannotSetASpecThatIsACppType) {
  objects.add_kind({{"Widget"}});
  objects.add_apply_verb("apply-widget", "Widget", {}, [](const sim::Value&, core::Object& widget) {
    widget.spec = core::Payload(core::ConfigMapData{{{"a", "b"}}});
  });
  EXPECT_EQ(complaints_after(
                {"apply-widget: {name: demo, namespace: shop}",
                 http_step("PATCH", widgets + "/demo", {{"metadata", {{"labels", {{"a", "b"}}}}}}),
                 http_step("PATCH", widgets + "/demo", {{"spec", {{"size", 1}}}})}),
            "");
  EXPECT_EQ(responses.at(0).status, 200U);
  EXPECT_THAT(responses.at(1).unmodelled, HasSubstr("spec of a Widget"));
}

TEST_F(UsersWorld, GeneratorsApplyTheSamplesOfAKind) {
  const sim::Verb& apply = *type.find_verb("apply");
  EXPECT_EQ(apply.weight, 0);
  objects.add_kind({.kind = {"Widget"},
                    .names = {"demo"},
                    .samples = {R"({"spec": {"on": true, "ratio": 0.5}})"}});
  EXPECT_GT(apply.weight, 0);
  const std::string drawn = sim::to_text(apply.args.fields.front().values.at(0));
  EXPECT_EQ(complaints_after({"apply: {object: " + drawn + "}",
                              http_step("GET", "/apis/example.com/v1/widgets")}),
            "");
  EXPECT_EQ(to_text(body(0)["items"][0]["spec"]), R"({"on":true,"ratio":0.5})");
}

}  // namespace
}  // namespace stalemate::api
