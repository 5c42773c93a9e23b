// What the recorded cases cannot show: the refusals that are ours, and the pieces of the front.
#include "consul/archive.hpp"
#include "consul/words.hpp"
#include "live/consul_fixture.hpp"

namespace stalemate::api {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;

class ConsulFront : public ConsulFixture {};

TEST_F(ConsulFront, TheFirstRequestFindsALeaderThatIsListedAsAlive) {
  const Json entries = read("/v1/health/service/consul?passing");
  ASSERT_EQ(entries.size(), 1U);
  EXPECT_EQ(entries[0]["Checks"][0]["CheckID"], "serfHealth");
  EXPECT_EQ(read("/v1/status/leader"), "127.0.0.1:8300");
}

TEST_F(ConsulFront, WhatIsNotModelledIsRefusedByName) {
  EXPECT_THAT(summary(get("/v1/kv/key")), AllOf(StartsWith("501"), HasSubstr("the KV store")));
  EXPECT_THAT(summary(get("/v1/catalog/nodes?filter=x")),
              AllOf(StartsWith("400"), HasSubstr("\"filter\"")));
  EXPECT_THAT(summary(put("/v1/agent/service/register",
                          R"({"Name": "a", "Check": {"Args": ["true"], "Interval": "1s"}})")),
              AllOf(StartsWith("400"), HasSubstr("Check.Args")));
  EXPECT_THAT(
      summary(put("/v1/agent/service/register", R"({"Name": "a", "Kind": "mesh-gateway"})")),
      AllOf(StartsWith("400"), HasSubstr("the service mesh")));
  EXPECT_EQ(read("/v1/agent/services"), Json::object());
  EXPECT_THAT(get("/v1/kv/key").unmodelled, HasSubstr("the KV store"));
  EXPECT_EQ(get("/v1/agent/service/absent").unmodelled, "");
}

TEST_F(ConsulFront, AProbedCheckKeepsItsFirstStatusUntilItIsToldWhatTheProbeFinds) {
  ASSERT_EQ(summary(put("/v1/agent/service/register", R"({"Name": "orders", "Checks": [
      {"HTTP": "http://127.0.0.1:1/ready", "Interval": "5s", "Method": "HEAD", "Header": {"A": ["b"]}},
      {"TCP": "127.0.0.1:1", "Interval": "5s", "Timeout": "1s", "Status": "passing"},
      {"GRPC": "127.0.0.1:1/orders", "Interval": "5s", "GRPCUseTLS": true, "Notes": "n"}]})")),
            "200 ");
  const auto listed = [this] {
    std::string text;
    for (const Json& check : read("/v1/health/checks/orders"))
      text += check["Type"].get<std::string>() + "=" + check["Status"].get<std::string>() + " ";
    return text;
  };
  EXPECT_EQ(listed(), "http=critical tcp=passing grpc=critical ");

  EXPECT_THAT(summary(put("/v1/agent/check/pass/service:orders:1")),
              AllOf(StartsWith("500"), HasSubstr("does not have associated TTL")));
  const std::string index = header(get("/v1/health/checks/orders"), "X-Consul-Index");
  EXPECT_EQ(summary(put("/v1/stalemate/probe/service:orders:1?status=passing")), "200 ");
  get("/v1/health/checks/orders?index=" + index);
  EXPECT_EQ(listed(), "http=passing tcp=passing grpc=critical ");

  EXPECT_THAT(summary(put("/v1/stalemate/probe/absent?status=passing")), StartsWith("404"));
  EXPECT_THAT(summary(put("/v1/stalemate/probe/service:orders:1?status=up")), StartsWith("400"));
  EXPECT_THAT(summary(put("/v1/agent/check/register", R"({"Name": "a", "HTTP": "http://a"})")),
              AllOf(StartsWith("400"), HasSubstr("Interval must be > 0")));
}

TEST_F(ConsulFront, ABodyThatDoesNotFitIsToldWhere) {
  EXPECT_THAT(summary(put("/v1/catalog/register", R"({"Node": )")),
              StartsWith("400 Request decode failed"));
  EXPECT_THAT(summary(put("/v1/catalog/register", R"({"Node": "n", "Service": {"Port": "80"}})")),
              AllOf(StartsWith("400"), HasSubstr("Service.Port must be a whole number")));
}

TEST_F(ConsulFront, TheFirstWriteReachesTheCatalogWhateverTheCaseOfItsFields) {
  EXPECT_EQ(summary(put("/v1/agent/service/register",
                        R"({"name": "web", "PORT": 80, "Check": null, "Checks": null})")),
            "200 ");
  EXPECT_EQ(read("/v1/catalog/service/web")[0]["ServicePort"], 80);
}

TEST_F(ConsulFront, AParkedQueryOutlastsOtherWritesAndIsWokenByItsOwn) {
  const std::string index = header(get("/v1/health/service/web"), "X-Consul-Index");
  const RecordedExchange& parked = begin("GET", "/v1/health/service/web?index=" + index);
  put("/v1/agent/service/register", R"({"Name": "db"})");
  EXPECT_FALSE(parked.answer);
  put("/v1/agent/service/register", R"({"Name": "web"})");
  const Response woken = finish(parked);
  EXPECT_EQ(Json::parse(woken.body).size(), 1U);
  EXPECT_GT(std::stoull(header(woken, "X-Consul-Index")), std::stoull(index));
}

TEST_F(ConsulFront, ARestoreAnswersAParkedQueryWithTheRestoredData) {
  const std::string archive = get("/v1/snapshot").body;
  put("/v1/catalog/register", R"({"Node": "n", "Address": "a", "Service": {"Service": "web"}})");
  const std::string index = header(get("/v1/catalog/service/web"), "X-Consul-Index");
  const RecordedExchange& parked = begin("GET", "/v1/catalog/service/web?index=" + index);
  EXPECT_EQ(read("/v1/catalog/service/web").size(), 1U);
  EXPECT_EQ(summary(put("/v1/snapshot", archive)), "200 ");
  EXPECT_EQ(summary(finish(parked)), "200 []");
}

TEST_F(ConsulFront, AnArchiveOfAnotherServersStateIsRefused) {
  const std::string archive = consul::pack_snapshot("{}", std::string(100, 'x'));
  EXPECT_THAT(summary(put("/v1/snapshot", archive)),
              AllOf(StartsWith("500"), HasSubstr("does not start as a snapshot does")));
}

TEST_F(ConsulFront, ASoundSnapshotOfRealConsulIsCalledThatAndNotDamaged) {
  const Response answer = put("/v1/snapshot", consul::pack_snapshot("{}", "\x81\xa9LastIndex\x07"));
  EXPECT_THAT(summary(answer), AllOf(StartsWith("500"), HasSubstr("saved by real Consul"),
                                     testing::Not(HasSubstr("damaged"))));
  EXPECT_NE(answer.unmodelled, "");
}

TEST(ConsulArchive, StopsUnpackingAtItsLimit) {
  // Members of a gzip file follow each other, so a small file can hold any amount.
  const std::string megabyte = consul::pack_snapshot("{}", std::string(1 << 20, '\0'));
  std::string bomb;
  for (std::size_t size = 0; size <= consul::largest_unpacked_snapshot; size += 1 << 20)
    bomb += megabyte;
  EXPECT_THAT(consul::unpack_snapshot(bomb).error().message, HasSubstr("it holds more than"));
}

TEST(ConsulArchive, UnpacksWhatWasPackedAndNoPartOfIt) {
  for (const std::size_t size : {0, 511, 512, 200'000}) {
    const std::string state(size, 's');
    EXPECT_EQ(*consul::unpack_snapshot(consul::pack_snapshot("{}", state)), state);
  }
  const std::string archive = consul::pack_snapshot("{}", "state");
  for (std::size_t size = 0; size < archive.size(); ++size)
    EXPECT_TRUE(consul::unpack_snapshot(archive.substr(0, size)).failed_with(Code::corrupt));
  EXPECT_TRUE(consul::unpack_snapshot(archive + "x").failed_with(Code::corrupt));
}

TEST(ConsulWords, DurationsAreInGosForm) {
  EXPECT_EQ(consul::parse_duration("1h1m30.5s"), 1h + 90s + 500ms);
  EXPECT_EQ(consul::parse_duration("-1.5ms"), -1500us);
  EXPECT_EQ(consul::parse_duration("1ns"), 1us);
  for (const char* text : {"", "10", "s", "1d", "1..2s", "9999999h"})
    EXPECT_FALSE(consul::parse_duration(text)) << text;
  EXPECT_EQ(consul::duration_text(1h + 500ms), "1h0m0.5s");
}

TEST(ConsulWords, ANodeIdIsAUuid) {
  const std::string text = "00112233-4455-6677-8899-aabbccddeeff";
  EXPECT_EQ(consul::parse_node_id(text).value_or(core::NodeId()).text(), text);
  EXPECT_FALSE(consul::parse_node_id(text.substr(1)));
  EXPECT_FALSE(consul::parse_node_id("g" + text.substr(1)));
}

}  // namespace
}  // namespace stalemate::api
