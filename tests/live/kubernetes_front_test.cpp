// The front over a simulated API server. tests/conformance/ has the cases recorded on a real one.
#include <gmock/gmock.h>

#include "live/kubernetes_api_fixture.hpp"

namespace stalemate::api {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST_F(KubernetesApi, AWatchWithASelectorSeesAnObjectEnterAndLeaveIt) {
  const KeptExchange& watch = send("GET", maps + "?watch=true&labelSelector=tag%3Don");
  EXPECT_EQ(send("POST", maps, R"({"metadata":{"name":"a"}})").answer.status, 201U);
  label(config_map("a"), "on");
  send("PATCH", maps + "/a", R"({"data":{"k":"v"}})");
  send("PATCH", maps + "/a", R"({"data":{"k":"v"}})");
  send("PATCH", maps + "/a", R"({"metadata":{"labels":null}})");
  send("DELETE", maps + "/a");
  EXPECT_THAT(watch.events, ElementsAre("ADDED", "MODIFIED", "DELETED"));
}

TEST_F(KubernetesApi, APatchThatNamesAnOldVersionOrAnotherUidChangesNothing) {
  const core::Object first = create(config_map("a"));
  const core::Object second = label(first, "x");
  const auto status_of_patch = [&](const Json& metadata) {
    const Json patch{{"metadata", metadata}, {"data", {{"k", "v"}}}};
    return send("PATCH", maps + "/a", to_text(patch)).answer.status;
  };
  EXPECT_EQ(status_of_patch({{"resourceVersion", std::to_string(first.version)}}), 409U);
  EXPECT_EQ(status_of_patch({{"uid", "another"}}), 422U);
  EXPECT_TRUE(get(first) == second);
}

TEST_F(KubernetesApi, WhatIsNotModelledIsRefusedByName) {
  const auto set_with = [](const std::string& field) {
    return R"({"metadata":{"name":"web"},"spec":{)" + field +
           R"(,"selector":{"matchLabels":{"a":"b"}},"template":{"metadata":{"labels":{"a":"b"}},)"
           R"("spec":{"containers":[{"name":"main","image":"v1"}]}}}})";
  };
  const auto refused = [](const KeptExchange& exchange, const std::string& name) {
    EXPECT_GE(exchange.answer.status, 400U) << name;
    EXPECT_THAT(exchange.answer.body, HasSubstr(name + " is not modelled"));
    EXPECT_THAT(exchange.answer.unmodelled, HasSubstr(name));
  };
  refused(send("GET", "/api/v1/namespaces/default/pods/web-0/log"), "/pods/web-0/log");
  refused(send("GET", "/api/v1/componentstatuses"), "/api/v1/componentstatuses");
  const Response& missing = send("GET", sets + "/web").answer;
  EXPECT_EQ(missing.status, 404U);
  EXPECT_EQ(missing.unmodelled, "");
  EXPECT_EQ(send("POST", sets, set_with(R"("minReadySeconds":0)")).answer.status, 201U);
  EXPECT_EQ(send("PATCH", sets + "/web", R"({"spec":{"replicas":-1}})").answer.unmodelled, "");
}

TEST_F(KubernetesApi, ABodyOfTheWrongShapeNamesTheField) {
  const Response& answer = send("POST", maps, R"({"metadata":{"name":"a","labels":[1]}})").answer;
  EXPECT_EQ(answer.status, 400U);
  EXPECT_THAT(answer.body, HasSubstr("metadata.labels must be an object"));
  EXPECT_EQ(send("POST", maps, R"({"metadata":)").answer.status, 400U);
  EXPECT_FALSE(exists(config_map("a")));
}

}  // namespace
}  // namespace stalemate::api
