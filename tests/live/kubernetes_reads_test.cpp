// Paging, watches and tables: what needs a simulated clock or a long history.
#include <gmock/gmock.h>

#include "kubernetes/tables/json_path.hpp"
#include "live/kubernetes_api_fixture.hpp"
#include "stalemate/core/objects/watch_history.hpp"

namespace stalemate::api {
namespace {

using ::testing::ElementsAre;

std::vector<std::string> item_names(const Json& list) {
  std::vector<std::string> names;
  for (const Json& item : list["items"]) names.push_back(item["metadata"]["name"]);
  return names;
}

std::string continuing(const Json& answer) {
  return "?continue=" + answer["metadata"]["continue"].get<std::string>();
}

TEST_F(KubernetesApi, LaterPagesShowTheSnapshotOfTheFirst) {
  for (const char* name : {"a", "b", "d"}) create(config_map(name));
  const Json first = send("GET", maps + "?limit=1").json();
  send("DELETE", maps + "/b");
  create(config_map("c"));
  label(config_map("d"), "later");
  const Json rest = send("GET", maps + continuing(first)).json();
  EXPECT_THAT(item_names(rest), ElementsAre("b", "d"));
  EXPECT_FALSE(rest["items"][1]["metadata"].contains("labels"));
  EXPECT_EQ(rest["metadata"]["resourceVersion"], first["metadata"]["resourceVersion"]);
}

TEST_F(KubernetesApi, TheHistoryIsBoundedByBytesAndAnExpiredTokenOffersAWayOn) {
  for (const char* name : {"a", "b"}) create(config_map(name));
  const Json first = send("GET", maps + "?limit=1").json();
  const auto grow = [&](std::size_t times) {
    for (std::size_t i = 0; i < times; ++i) {
      ASSERT_TRUE(ask(core::PatchObject{config_map("b").key, {}, [](core::Object& map) {
                                          map.labels["tag"] = std::to_string(map.version);
                                          map.size.bytes = core::WatchHistory::most_bytes / 8;
                                        }}));
    }
  };
  grow(8);
  EXPECT_EQ(send("GET", maps + continuing(first)).answer.status, 200U);
  grow(2);
  const KeptExchange& expired = send("GET", maps + continuing(first));
  EXPECT_EQ(expired.answer.status, 410U);
  EXPECT_THAT(item_names(send("GET", maps + continuing(expired.json())).json()), ElementsAre("b"));
  const std::string version = first["metadata"]["resourceVersion"];
  const KeptExchange& watch = send("GET", maps + "?watch=1&resourceVersion=" + version);
  ASSERT_THAT(watch.events, ElementsAre("ERROR"));
  EXPECT_EQ(watch.objects[0]["code"], 410);
}

TEST_F(KubernetesApi, ABookmarkComesEachMinuteInWhichOnlyOtherObjectsChanged) {
  const KeptExchange& watch = send("GET", sets + "?watch=1&allowWatchBookmarks=true");
  const KeptExchange& plain = send("GET", sets + "?watch=1");
  run_for(150s);
  EXPECT_THAT(watch.events, ElementsAre());
  const core::Object map = create(config_map("a"));
  run_for(150s);
  ASSERT_THAT(watch.events, ElementsAre("BOOKMARK"));
  EXPECT_EQ(watch.objects[0]["metadata"]["resourceVersion"], std::to_string(map.version));
  EXPECT_THAT(plain.events, ElementsAre());
}

TEST_F(KubernetesApi, InitialEventsEndWithABookmarkAndChangesFollow) {
  create(config_map("a"));
  const std::string query =
      "?watch=1&allowWatchBookmarks=1&resourceVersionMatch=NotOlderThan&sendInitialEvents=";
  const KeptExchange& with = send("GET", maps + query + "true");
  const KeptExchange& without = send("GET", maps + query + "False");
  label(config_map("a"), "x");
  run_for(1s);
  ASSERT_THAT(with.events, ElementsAre("ADDED", "BOOKMARK", "MODIFIED"));
  EXPECT_EQ(with.objects[1]["metadata"]["annotations"]["k8s.io/initial-events-end"], "true");
  EXPECT_THAT(without.events, ElementsAre("MODIFIED"));
}

TEST_F(KubernetesApi, AVersionFromTheFutureIsRefusedInAGetAndInAList) {
  create(config_map("a"));
  for (const char* path : {"", "/a", "/absent"})
    EXPECT_EQ(send("GET", maps + path + "?resourceVersion=999").answer.status, 504U) << path;
}

TEST_F(KubernetesApi, ATablesAgesFollowTheRuntimesClock) {
  create(config_map("a"));
  run_for(4h + 30min + 30s);
  const Json table =
      send("GET", maps, {}, {{"accept", "application/json;as=Table;v=v1;g=meta.k8s.io"}}).json();
  EXPECT_EQ(table["rows"][0]["cells"], Json::parse(R"(["a", 0, "4h30m"])"));
}

TEST(PrinterColumns, APathGivesItsFirstMatchOrNull) {
  const Json document =
      Json::parse(R"({"a.b": 1, "list": [{"n": 1, "t": "x"}, {"n": 5, "t": "y"}, {"n": 9}]})");
  const std::vector<std::pair<const char*, Json>> cases{{R"(.a\.b)", 1},
                                                        {"['a.b']", 1},
                                                        {".list[1].t", "y"},
                                                        {".list[-1].n", 9},
                                                        {".list[1:].n", 5},
                                                        {".list[*].t", "x"},
                                                        {R"(.list[?(@.t=="y")].n)", 5},
                                                        {".list[?(@.t != 'x')].n", 5},
                                                        {".list[?(@.n>5)].n", 9},
                                                        {".list[?(@.t)].n", 1},
                                                        {".list[3]", nullptr},
                                                        {".list[-4]", nullptr},
                                                        {".list[", nullptr},
                                                        {".absent.b", nullptr},
                                                        {"list", nullptr}};
  for (const auto& [path, value] : cases)
    EXPECT_EQ(kubernetes::first_match(document, path), value) << path;
}

}  // namespace
}  // namespace stalemate::api
