// Built-in kinds and definitions, where no recorded case can show the behaviour.
#include <gmock/gmock.h>

#include "live/kubernetes_world.hpp"
#include "stalemate/core/manifests/schema_node.hpp"
#include "stalemate/core/objects/built_in_kinds.hpp"
#include "support/play.hpp"

namespace stalemate::api {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Definitions : public ::testing::Test {
 protected:
  Definitions() { add_http_verb(type, responses); }

  static Json gadgets(const std::string& plural = "gadgets",
                      const char* schema = R"({"type": "object"})") {
    const Json version{{"name", "v1"},
                       {"served", true},
                       {"storage", true},
                       {"schema", {{"openAPIV3Schema", Json::parse(schema)}}}};
    return {{"apiVersion", "apiextensions.k8s.io/v1"},
            {"kind", "CustomResourceDefinition"},
            {"metadata", {{"name", plural + ".example.com"}}},
            {"spec",
             {{"group", "example.com"},
              {"scope", "Cluster"},
              {"names", {{"kind", "Gadget"}, {"plural", plural}}},
              {"versions", Json::array({version})}}}};
  }

  sim::RunResult play(const std::vector<std::string>& steps) {
    type.validate();
    std::string text = "world: {kubernetes: {}}\nsteps:\n";
    for (const std::string& step : steps) text += "  - " + step + "\n";
    sim::RunResult result = test::play(type, text);
    EXPECT_EQ(test::complaints(result), "");
    return result;
  }
  Json body(std::size_t index) const { return Json::parse(responses.at(index).body); }

  sim::WorldType type;
  world::Objects objects = world::add_object_store(type);
  std::vector<Response> responses;
  const std::string definitions = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
};

TEST_F(Definitions, WhatIsNotRunIsAcceptedAndNamedInTheResult) {
  Json definition =
      gadgets("gadgets",
              R"({"type": "object", "x-kubernetes-validations": [{"rule": "false"}], "properties": {
      "a": {"type": "array", "items": {"type": "string", "x-kubernetes-validations": [{"rule": "false"}]}}}})");
  definition["spec"]["conversion"] = Json::parse(R"({"strategy": "Webhook",
      "webhook": {"conversionReviewVersions": ["v1"], "clientConfig": {"url": "https://a.example"}}})");
  const Json webhooks =
      Json::parse(R"({"metadata": {"name": "guard"}, "webhooks": [{"name": "a.b.example",
      "sideEffects": "None", "admissionReviewVersions": ["v1"], "clientConfig": {"url": "https://a.example"}}]})");
  const sim::RunResult result = play(
      {http_step("POST", definitions, definition),
       http_step("POST", "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations",
                 webhooks)});
  EXPECT_THAT(
      result.remarks,
      ElementsAre(
          "the 2 CEL rules of CustomResourceDefinition gadgets.example.com are not run",
          "the admission webhook of ValidatingWebhookConfiguration guard is not run",
          "the conversion webhook of CustomResourceDefinition gadgets.example.com is not run"));
}

TEST_F(Definitions, OneWhoseNameIsTakenIsServedOnceTheNameIsFree) {
  const std::string others = "/apis/example.com/v1/others";
  play({http_step("POST", definitions, gadgets()),
        http_step("POST", definitions, gadgets("others")), "settle", http_step("GET", others),
        http_step("DELETE", definitions + "/gadgets.example.com"), "settle",
        http_step("GET", others)});
  EXPECT_THAT(responses.at(1).body, HasSubstr("is already in use"));
  EXPECT_EQ(responses.at(2).status, 404U);
  EXPECT_EQ(responses.at(4).status, 200U);
}

TEST_F(Definitions, ANewDefaultShowsAtOnceAndRaisesNoGeneration) {
  const std::string all = "/apis/example.com/v1/gadgets";
  const Json later = gadgets(
      "gadgets", R"({"type": "object", "properties": {"a": {"type": "integer", "default": 7}}})");
  play(
      {http_step("POST", definitions, gadgets()),
       http_step(
           "POST", all,
           {{"apiVersion", "example.com/v1"}, {"kind", "Gadget"}, {"metadata", {{"name", "one"}}}}),
       http_step("PATCH", definitions + "/gadgets.example.com", later),
       http_step("PATCH", all + "/one", {{"metadata", {{"labels", {{"b", "c"}}}}}})});
  EXPECT_EQ(to_text(body(3)["a"]), "7");
  EXPECT_EQ(to_text(body(3)["metadata"]["generation"]), "1");
}

TEST_F(Definitions, AnOwnerThatCannotBeLookedUpKeepsItsDependent) {
  const auto owned = [](const char* name, const char* api_version, const char* kind) {
    const Json owner{{"apiVersion", api_version}, {"kind", kind}, {"name", "gone"}, {"uid", "1"}};
    return http_step("POST", "/apis/rbac.authorization.k8s.io/v1/clusterroles",
                     {{"metadata", {{"name", name}, {"ownerReferences", Json::array({owner})}}}});
  };
  play({owned("unknown", "example.com/v1", "Gadget"), owned("namespaced", "v1", "ConfigMap"),
        owned("known", "v1", "Node"), "settle",
        "expect: {table: objects, where: {kind: ClusterRole}, count: 2}",
        "expect: {table: objects, where: {name: known}, count: 0}"});
  EXPECT_EQ(responses.at(2).status, 201U);
}

/// Each reference in `json` must lead to a schema of `document`.
void expect_whole_references(const Json& json, const Json& document) {
  if (!json.is_structured()) return;
  if (json.contains("$ref") && json["$ref"].is_string())
    EXPECT_TRUE(document.contains(Json::json_pointer(json["$ref"].get<std::string>().substr(1))))
        << to_text(json);
  for (const Json& member : json) expect_whole_references(member, document);
}

TEST_F(Definitions, OpenApiDescribesBuiltInAndDefinedKinds) {
  play({http_step("POST", definitions, gadgets()), http_step("GET", "/openapi/v3"),
        http_step("GET", "/openapi/v3/apis/example.com/v1"),
        http_step("GET", "/openapi/v3/apis/apps/v1"),
        http_step("GET", "/openapi/v3/apis/apiextensions.k8s.io/v1")});
  EXPECT_THAT(responses.at(1).body, HasSubstr(R"("/openapi/v3/apis/example.com/v1")"));
  EXPECT_TRUE(body(2)["components"]["schemas"].contains("com.example.v1.Gadget"));
  EXPECT_THAT(responses.at(2).body, ::testing::Not(HasSubstr("strategic-merge-patch")));
  EXPECT_THAT(responses.at(3).body, HasSubstr(R"("x-kubernetes-patch-merge-key":"containerPort")"));
  for (std::size_t i = 2; i < responses.size(); ++i) expect_whole_references(body(i), body(i));
}

TEST(BuiltInKinds, EachHasASchemaThatRefusesAWrongType) {
  ASSERT_GT(core::built_in_kinds().size(), 50U);
  for (const core::Kind& kind : core::built_in_kinds()) {
    Json manifest{{"metadata", {{"name", "a"}}}, {"unheardOf", 1}};
    core::manifest::normalise(manifest, *kind.schema.root());
    EXPECT_FALSE(manifest.contains("unheardOf")) << kind.plural;
    manifest["metadata"]["name"] = 1;
    EXPECT_THROW(core::manifest::normalise(manifest, *kind.schema.root()),
                 core::manifest::WrongType);
  }
}

TEST(BuiltInKinds, QuantitiesBecomeCanonical) {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"1.5Gi", "1536Mi"},  {"0.5", "500m"}, {"1000m", "1"},    {"1024Ki", "1Mi"},
      {"1000Ki", "1000Ki"}, {"1e3", "1e3"},  {"12e4", "120e3"}, {"-0.0", "0"},
      {"0.1n", "1n"},       {"2000", "2k"},  {"1K", "none"},    {"1000e9999", "none"},
      {"", "none"}};
  for (const auto& [text, canonical] : cases)
    EXPECT_EQ(core::manifest::canonical_quantity(text).value_or("none"), canonical) << text;
}

}  // namespace
}  // namespace stalemate::api
