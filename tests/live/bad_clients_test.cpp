// The whole of `serve`, while some of its clients misbehave.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "live/byte_client.hpp"
#include "stalemate/api/serve.hpp"

namespace stalemate::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

class ServeWithBadClients : public testing::Test {
 protected:
  static constexpr const char* maps = "/api/v1/namespaces/default/configmaps";

  ByteClient connect() {
    const std::string url = plane.kubernetes_url();
    return {runtime, static_cast<std::uint16_t>(std::stoi(url.substr(url.rfind(':') + 1)))};
  }

  std::string post(const std::string& path, const std::string& body) {
    return connect()
        .send(fmt::format("POST {} HTTP/1.0\r\nContent-Length: {}\r\n\r\n{}", path, body.size(),
                          body))
        .read_to();
  }

  live::RealRuntime runtime;
  api::ControlPlane plane{runtime, {}};
};

TEST_F(ServeWithBadClients, RefusesEachWithAStatusAndKeepsAWatcherInformed) {
  struct Case {
    std::string path;
    std::string body;
    std::string status;
    std::string reason;
  };
  const std::vector<Case> cases{
      {maps, R"({"metadata": )", "400", "JSON"},
      {maps, "{\"metadata\": {\"name\": \"\xff\"}}", "400", "JSON"},
      {maps, std::string(100'000, '['), "400", "JSON"},
      {maps, "[]", "400", "must be an object"},
      {maps, R"({"metadata": 7})", "400", "metadata"},
      {maps, std::string(4 << 20, ' '), "413", "larger than 3145728 bytes"},
      {"/apis/batch/v2/jobs", "{}", "404", "/apis/batch/v2/jobs is not modelled"},
      {"/", "{}", "404", "is not modelled"}};

  ByteClient stalled = connect();
  stalled.send(fmt::format("POST {} HTTP/1.1\r\nContent-Length: 9\r\n\r\n{{", maps));
  ByteClient watcher = connect();
  watcher.send(fmt::format("GET {}?watch=true HTTP/1.0\r\n\r\n", maps));
  ASSERT_THAT(watcher.read_to("\r\n\r\n"), StartsWith("HTTP/1.1 200"));

  int made = 0;
  for (const auto& [path, body, status, reason] : cases) {
    SCOPED_TRACE(path + " " + body.substr(0, 40));
    EXPECT_THAT(post(path, body), AllOf(StartsWith("HTTP/1.1 " + status),
                                        HasSubstr(R"("kind":"Status")"), HasSubstr(reason)));
    const std::string name = fmt::format(R"("name":"map-{}")", ++made);
    ASSERT_THAT(post(maps, R"({"metadata":{)" + name + "}}"), StartsWith("HTTP/1.1 201"));
    EXPECT_THAT(watcher.read_to("\n"), AllOf(HasSubstr("ADDED"), HasSubstr(name)));
  }
}

}  // namespace
}  // namespace stalemate::test
