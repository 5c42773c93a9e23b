// Selectors, patches, and objects to JSON and back.
#include <gmock/gmock.h>

#include "kubernetes/patches.hpp"
#include "kubernetes/refusal.hpp"
#include "kubernetes/selector.hpp"
#include "stalemate/core/balancers/service_controller.hpp"
#include "stalemate/core/statefulsets/kinds.hpp"

namespace stalemate::api::kubernetes {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

Target pods() {
  const core::KindRegistry kinds(core::stateful_set_kinds());
  return {kinds, kinds.find("Pod"), "v1"};
}

bool selects(std::string_view labels, std::string_view fields = "") {
  return Selector(labels, fields, pods())
      .matches({.key = {"Pod", {"shop", "web-0"}}, .labels = {{"app", "web"}, {"tier", ""}}});
}

TEST(Selectors, EachOperatorSeesPresentAndAbsentKeys) {
  for (const char* text : {"", "app", "!zone", "app=web", "app == web", "app!=db", "zone!=a",
                           "tier=", "app in (db, web)", "zone notin (a)", "app=web,tier"}) {
    EXPECT_TRUE(selects(text)) << text;
  }
  for (const char* text : {"zone", "!app", "app=db", "app!=web", "zone=", "zone in (a)",
                           "app notin (web)", "app=web,zone"}) {
    EXPECT_FALSE(selects(text)) << text;
  }
  EXPECT_TRUE(selects("", "metadata.name=web-0,metadata.namespace!=default"));
  EXPECT_FALSE(selects("app", "metadata.name=web-1"));
}

TEST(Selectors, ThatCannotBeReadAreRefusedWithThePlace) {
  EXPECT_THAT([] { selects("app in (web"); },
              ThrowsMessage<Refusal>(HasSubstr("expected ')' at position 11")));
  EXPECT_THAT([] { selects("", "spec.hostname=a"); },
              ThrowsMessage<Refusal>(HasSubstr("not supported: spec.hostname")));
  for (const char* text : {",", "app,", "=web", "app>x", "app web", "app=a b"}) {
    EXPECT_THROW(selects(text), Refusal) << text;
  }
}

std::string patched(const std::string& type, std::string_view document, std::string_view patch) {
  Json json = Json::parse(document);
  read_patch("application/" + type + "-patch+json", patch, pods()).apply(json);
  return to_text(json);
}

TEST(Patches, AMergeReplacesAListThatAStrategicMergeAddsTo) {
  const auto* const before = R"({"metadata":{"finalizers":["a"]},"x":1})";
  const auto* const patch = R"({"metadata":{"finalizers":["b"]},"x":null})";
  EXPECT_EQ(patched("merge", before, patch), R"({"metadata":{"finalizers":["b"]}})");
  EXPECT_EQ(patched("strategic-merge", before, patch), R"({"metadata":{"finalizers":["b","a"]}})");
}

std::string merged_containers(const std::string& patch) {
  const auto* const before = R"({"spec":{"containers":[{"name":"a","image":"1"},{"name":"b"}]}})";
  const std::string after = patched("strategic-merge", before, R"({"spec":)" + patch + "}");
  return to_text(Json::parse(after)["spec"]["containers"]);
}

TEST(Patches, AStrategicMergeFollowsKeysAndDirectives) {
  EXPECT_EQ(merged_containers(R"({"containers":[{"name":"a","image":"2"}]})"),
            R"([{"image":"2","name":"a"},{"name":"b"}])");
  EXPECT_EQ(merged_containers(R"({"containers":[{"name":"a","$patch":"delete"}]})"),
            R"([{"name":"b"}])");
  EXPECT_EQ(merged_containers(R"({"$setElementOrder/containers":[{"name":"b"},{"name":"a"}]})"),
            R"([{"name":"b"},{"image":"1","name":"a"}])");
  EXPECT_EQ(patched("strategic-merge", R"({"metadata":{"finalizers":["a","b"]}})",
                    R"({"metadata":{"$deleteFromPrimitiveList/finalizers":["a"]}})"),
            R"({"metadata":{"finalizers":["b"]}})");
  EXPECT_THAT([&] { merged_containers(R"({"containers":[{}]})"); },
              ThrowsMessage<Refusal>(HasSubstr(R"(lacks its "name")")));
}

TEST(Patches, AJsonPatchStopsAtAFailedTest) {
  EXPECT_EQ(patched("json", R"({"a":1})",
                    R"([{"op":"test","path":"/b","value":null},{"op":"remove","path":"/a"}])"),
            "{}");
  EXPECT_THAT([] { patched("json", R"({"a":1})", R"([{"op":"test","path":"/a","value":2}])"); },
              ThrowsMessage<Refusal>(HasSubstr("test of /a failed")));
}

TEST(Patches, CannotGrowADocumentWithoutBound) {
  Json copies = Json::array();
  for (int i = 0; i < 40; ++i) {
    copies.push_back({{"op", "copy"}, {"from", ""}, {"path", "/" + std::to_string(i)}});
  }
  const std::string document = to_text({{"text", std::string(100'000, 'x')}});
  EXPECT_THAT([&] { patched("json", document, to_text(copies)); },
              ThrowsMessage<Refusal>(HasSubstr("too large")));
}

TEST(Documents, DecodingAnEncodedObjectChangesNothing) {
  const std::string pod_spec =
      R"({"hostname":"h","containers":[{"name":"main","image":"a:1","args":["<&>"]}]})";
  const std::vector<std::pair<std::string_view, std::string>> samples{
      {"configmaps", R"("data":{"key":"value"})"},
      {"widgets", R"("spec":{"ratio":0.5,"tags":[null]},"other":1)"},
      {"pods", R"("spec":)" + pod_spec},
      {"services",
       R"("spec":{"type":"LoadBalancer","selector":{"a":"b"},"ports":[{"port":80,"name":"w"}]})"},
      {"controllerrevisions", R"("revision":2,"data":{"z":1,"a":2})"},
      {"statefulsets", R"("spec":{"selector":{"matchLabels":{"a":"b"}},)"
                       R"("template":{"metadata":{"labels":{"a":"b"}},"spec":)" +
                           pod_spec + "}}"}};
  std::vector<core::Kind> declared{{"Widget"}};
  for (const auto& some : {core::basic_kinds(), core::stateful_set_kinds(), core::balancer_kinds()})
    declared.insert(declared.end(), some.begin(), some.end());
  const core::KindRegistry kinds(declared);
  for (const auto& [plural, fields] : samples) {
    const core::Kind& kind = *std::ranges::find(kinds.all(), plural, &core::Kind::plural);
    const Target target{kinds, &kind, kind.api_version(), "default", "web"};
    const std::string sent =
        R"({"metadata":{"name":"web","annotations":{"x":"y"}},)" + fields + "}";
    core::Object stored = decode(Json::parse(sent), sent, target, nullptr);
    stored.uid = core::Uid{7};
    const std::string shown = encode_text(stored, target);
    EXPECT_THAT(shown, HasSubstr(R"("annotations":{"x":"y"})"));
    const core::Object again = decode(Json::parse(shown), shown, target, &stored);
    EXPECT_EQ(encode_text(again, target), shown);
    EXPECT_TRUE(again.spec == stored.spec && again.remainder == stored.remainder) << shown;
  }
}

}  // namespace
}  // namespace stalemate::api::kubernetes
