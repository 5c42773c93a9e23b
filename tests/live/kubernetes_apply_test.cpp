// Managed fields. tests/conformance/ has the cases recorded on a real server.
#include <map>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "live/kubernetes_api_fixture.hpp"
#include "stalemate/sim/random.hpp"

namespace stalemate::api {
namespace {

class ServerSideApply : public KubernetesApi {
 protected:
  KeptExchange& apply(const std::string& manager, const Json& data, bool force = false) {
    Json manifest{{"apiVersion", "v1"}, {"kind", "ConfigMap"}, {"metadata", {{"name", "a"}}}};
    if (!data.empty()) manifest["data"] = data;
    return send("PATCH", fmt::format("{}/a?fieldManager={}&force={}", maps, manager, force),
                to_text(manifest), {{"content-type", "application/apply-patch+yaml"}});
  }
  std::vector<std::string> managers() {
    std::vector<std::string> names;
    Json map = send("GET", maps + "/a").json();
    for (const Json& entry : map["metadata"]["managedFields"]) names.push_back(entry["manager"]);
    return names;
  }
};

/// The model: each manager's last applied keys, less those that were forced from it.
TEST_F(ServerSideApply, AKeyExistsWhileSomeManagerWantsItAndChangesHandsOnlyByForce) {
  sim::Random random(1);
  std::map<std::string, Json> wanted;
  int conflicts = 0;
  for (int turn = 0; turn < 60; ++turn) {
    const std::string manager = fmt::format("m{}", random.below(3));
    Json data = Json::object();
    for (const char* key : {"x", "y", "z"}) {
      if (random.percent(50)) data[key] = std::to_string(random.below(2));
    }
    std::map<std::string, Json> next = wanted;
    next[manager] = data;
    std::size_t contested = 0;
    Json expected = Json::object();
    for (auto& [name, keys] : next) {
      contested += std::erase_if(keys.get_ref<Json::object_t&>(), [&](const auto& entry) {
        return data.contains(entry.first) && data[entry.first] != entry.second;
      });
      expected.update(keys);
    }
    const bool force = random.percent(30);
    const Json answer = apply(manager, data, force).json();
    if (contested > 0 && !force) {
      ASSERT_EQ(answer["details"]["causes"].size(), contested) << answer;
      ++conflicts;
      continue;
    }
    wanted = next;
    ASSERT_EQ(answer.value("data", Json::object()), expected) << answer;
    ASSERT_EQ(apply(manager, data).json(), answer) << "the same apply must change nothing";
  }
  EXPECT_GT(conflicts, 5);
}

TEST_F(ServerSideApply, ASimulatedControllersWriteKeepsNoRecordAndLosesNone) {
  const core::Object made = label(create(config_map("a")), "x");
  EXPECT_EQ(made.managed_fields.text(), "");
  send("PATCH", maps + "/a?fieldManager=editor", R"({"data":{"k":"1"}})");
  EXPECT_THAT(managers(), ::testing::ElementsAre());

  EXPECT_THAT(apply("m", {{"k", "2"}}).answer.body, ::testing::HasSubstr("before-first-apply"));
  apply("m", {{"j", "1"}});
  const core::JsonText record = get(made).managed_fields;
  EXPECT_THAT(managers(), ::testing::ElementsAre("m", "before-first-apply"));
  EXPECT_TRUE(label(made, "y").managed_fields == record);
}

TEST_F(ServerSideApply, TheOldestUpdatersAreMergedIntoOneEntry) {
  send("POST", maps, R"({"metadata":{"name":"a"},"data":{"k":""}})",
       {{"user-agent", "maker/1.0 (linux)"}});
  EXPECT_THAT(managers(), ::testing::ElementsAre("maker"));
  for (int i = 0; i < 12; ++i)
    send("PATCH", fmt::format("{}/a?fieldManager=m{}", maps, i),
         fmt::format(R"({{"data":{{"k{}":""}}}})", i));
  EXPECT_EQ(managers().size(), 10U);
  EXPECT_THAT(apply("m", {{"k0", "1"}}).answer.body, ::testing::HasSubstr("ancient-changes"));
}

TEST_F(ServerSideApply, KubectlTakesOverWhatItsClientSideApplySet) {
  const Json last{{"data", {{"k", "1"}, {"edited", "1"}}}};
  const Json annotations{{"kubectl.kubernetes.io/last-applied-configuration", to_text(last)}};
  send("POST", maps + "?fieldManager=kubectl-client-side-apply",
       to_text({{"metadata", {{"name", "a"}, {"annotations", annotations}}},
                {"data", {{"k", "1"}, {"edited", "2"}}}}));
  EXPECT_EQ(apply("other", {{"k", "3"}}).answer.status, 409U);
  EXPECT_EQ(apply("kubectl", {{"edited", "3"}}).answer.status, 409U);
  EXPECT_THAT(apply("kubectl", {{"k", "3"}}).answer.body, ::testing::HasSubstr(R"(\"k\":\"3\")"));
}

}  // namespace
}  // namespace stalemate::api
