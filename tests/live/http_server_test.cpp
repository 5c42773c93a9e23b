// The server and the gateway, with a toy front and clients that speak raw bytes.
#include <sstream>

#include <gmock/gmock.h>

#include "live/byte_client.hpp"
#include "stalemate/api/gateway.hpp"
#include "stalemate/cli/command_line.hpp"
#include "stalemate/live/real_runtime.hpp"
#include "support/built_in_world.hpp"

namespace stalemate::api {
namespace {

using test::ByteClient;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

/// `/flood` streams until it is cancelled, `/wait` never answers, and the rest is echoed.
class ToyFront : public Front {
 public:
  explicit ToyFront(Process& process) : process_(process) {}

  Task<> handle(Exchange* exchange) override {
    const Request& request = exchange->request();
    if (request.path == "/throw") throw std::runtime_error("thrown");
    if (request.path == "/wait") co_await process_.sleep(forever);
    if (request.path == "/pieces") {
      exchange->begin_stream({});
      for (const char* piece : {"one", "", "three"}) exchange->stream(piece);
      co_return;
    }
    if (request.path == "/flood") exchange->begin_stream({});
    while (request.path == "/flood") {
      exchange->stream(std::string(100'000, 'x'));
      co_await process_.sleep(1ms);
    }
    exchange->respond(
        {200, fmt::format("<{} {} {}>", request.path, request.parameter("q"), request.body)});
  }

 private:
  Process& process_;
};

class TheHttpServer : public testing::Test {
 protected:
  static Response refuse(unsigned status, const std::string& reason) { return {status, reason}; }

  void SetUp() override {
    runtime.start(front, [this](Process& process) {
      auto made = std::make_shared<Gateway>(process, std::make_unique<ToyFront>(process), refuse);
      made->on_ended = [this](const HttpCall& call) { ended.push_back(call.request().path); };
      gateway = made.get();
      return made;
    });
    listen(1h);
  }

  void listen(Duration stall_timeout) {
    server.emplace(runtime.io(), ServerOptions{0, refuse, 1'000, stall_timeout, [this](auto call) {
                                                 gateway->admit(std::move(call));
                                               }});
  }

  ByteClient connect() { return {runtime, server->port()}; }

  void expect_service() {
    EXPECT_THAT(connect().send("GET /other HTTP/1.1\r\n\r\n").read_to(">"), EndsWith("</other  >"));
  }

  void await_end_of(const std::string& path) {
    for (int round = 0; round < 30'000 && std::ranges::count(ended, path) == 0; ++round)
      runtime.run(1ms);
    EXPECT_THAT(ended, testing::Contains(path));
  }

  std::vector<std::string> ended;
  live::RealRuntime runtime;
  Address front = runtime.add_process("front");
  Gateway* gateway = nullptr;
  std::optional<HttpServer> server;
};

TEST_F(TheHttpServer, AnswersPipelinedRequestsInOrderHoweverTheyAreCutUp) {
  ByteClient client = connect();
  const std::string requests =
      "PUT /a%20b?q=1+2%26 HTTP/1.1\r\nContent-Length: 3\r\n\r\none"
      "POST /c HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1\r\nt\r\n2\r\nwo\r\n0\r\n\r\n";
  for (const char byte : requests) client.send({&byte, 1});
  client.send(requests + "GET /d HTTP/1.1\r\nConnection: close\r\n\r\n");
  EXPECT_THAT(client.read_to(),
              testing::ContainsRegex("</a b 1 2& one>.*</c  two>.*</a b 1 2& one>.*"
                                     "</c  two>.*</d  ><closed>"));
}

TEST_F(TheHttpServer, InvitesABodyThatWaitsAndSendsNoneForHead) {
  ByteClient client = connect();
  client.send("PUT /a HTTP/1.1\r\nContent-Length: 2\r\nExpect: 100-continue\r\n\r\n");
  EXPECT_EQ(client.read_to("\r\n\r\n"), "HTTP/1.1 100 Continue\r\n\r\n");
  EXPECT_THAT(client.send("ok").read_to(">"), EndsWith("</a  ok>"));
  EXPECT_THAT(client.send("HEAD /a HTTP/1.0\r\n\r\n").read_to(), EndsWith("\r\n\r\n<closed>"));
}

TEST_F(TheHttpServer, SaysWhatIsWrongWithARequestAndServesOthers) {
  struct Case {
    std::string request;
    std::string status;
    std::string reason;
  };
  const std::string large(5 << 20, 'x');
  const std::vector<Case> cases{
      {"\x16\x03\x01 hello\r\n\r\n", "400", "not plain HTTP/1"},
      {"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n", "400", "not plain HTTP/1"},
      {"PUT / HTTP/1.1\r\nContent-Length: -1\r\n\r\n", "400", "Content-Length"},
      {"GET /%4 HTTP/1.1\r\n\r\n", "400", "two hex digits"},
      {"GET / HTTP/1.1\r\nName: " + large, "431", "header is larger"},
      {"PUT / HTTP/1.1\r\nContent-Length: 1001\r\n\r\n", "413", "larger than 1000 bytes"},
      {"PUT / HTTP/1.1\r\nContent-Length: 5242880\r\n\r\n" + large, "413",
       "larger than 1000 bytes"},
      {"PUT / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n500000\r\n" + large, "413",
       "larger than"},
      {"GET /throw HTTP/1.0\r\n\r\n", "500", "thrown"}};
  for (const auto& [request, status, reason] : cases) {
    SCOPED_TRACE(request.substr(0, 60));
    EXPECT_THAT(
        connect().send(request).read_to(),
        testing::AllOf(StartsWith("HTTP/1.1 " + status), HasSubstr(reason), EndsWith("<closed>")));
    expect_service();
  }
}

TEST_F(TheHttpServer, RefusesWhatAWebPageSendsWithAnyMethodAndContentType) {
  for (const char* header :
       {"Host: site.example", "Host: site.example:8080", "Host: 127.0.0.1.site.example",
        "Host: localhost.site.example", "Host: localhost:80@site.example", "Host: 0.0.0.0:8080",
        "Host: [::]", "Host:", "Host: localhost\r\nHost: site.example",
        "Host: localhost:8080\r\nOrigin: https://site.example", "Origin: http://site.example",
        "Host: localhost:8080\r\nORIGIN: null",
        "Host: localhost:8080\r\nOrigin: http://localhost:3000"}) {
    for (const char* start : {"GET / HTTP/1.1", "POST / HTTP/1.0", "OPTIONS / HTTP/1.1",
                              "PUT / HTTP/1.1\r\nContent-Type: application/json"}) {
      EXPECT_THAT(connect().send(fmt::format("{}\r\n{}\r\n\r\n", start, header)).read_to(),
                  testing::AllOf(StartsWith("HTTP/1.1 403"), HasSubstr("\" is refused")))
          << header;
    }
  }
  EXPECT_THAT(ended, testing::IsEmpty());
}

TEST_F(TheHttpServer, AnswersToEachNameOfThisMachine) {
  for (const char* host : {"127.0.0.1", "127.0.0.1:9", "localhost", "LocalHost:8500", "[::1]",
                           "[::1]:8080", "localhost:8080\r\nOrigin: http://localhost:8080"}) {
    EXPECT_THAT(connect().send(fmt::format("POST / HTTP/1.0\r\nHost: {}\r\n\r\n", host)).read_to(),
                StartsWith("HTTP/1.1 200"))
        << host;
  }
}

TEST_F(TheHttpServer, StreamsInChunksOnlyToAClientThatTakesThem) {
  EXPECT_THAT(
      connect().send("GET /pieces HTTP/1.1\r\nConnection: close\r\n\r\n").read_to(),
      testing::ContainsRegex("chunked\r\n\r\n0*3\r\none\r\n0*5\r\nthree\r\n0\r\n\r\n<closed>"));
  EXPECT_THAT(connect().send("GET /pieces HTTP/1.0\r\n\r\n").read_to(),
              EndsWith("close\r\n\r\nonethree<closed>"));
}

TEST_F(TheHttpServer, ServesOthersWhileClientsStall) {
  ByteClient silent = connect();
  ByteClient midway = connect();
  ByteClient deaf = connect();
  midway.send("PUT / HTTP/1.1\r\nContent-Length: 9\r\n\r\nsome");
  deaf.send("GET /flood HTTP/1.1\r\n\r\n");
  runtime.run(100ms);
  expect_service();
  EXPECT_THAT(midway.send(" more").read_to(">"), EndsWith("some more>"));
}

TEST_F(TheHttpServer, GivesUpOnAClientThatStopsSendingOrReading) {
  listen(20ms);
  EXPECT_THAT(connect().send("GET / HTT").read_to(),
              testing::AllOf(StartsWith("HTTP/1.1 408"), HasSubstr("stopped arriving for 20ms")));
  ByteClient deaf = connect();
  deaf.send("GET /flood HTTP/1.1\r\n\r\n");
  await_end_of("/flood");
}

TEST_F(TheHttpServer, CancelsTheTaskOfAClientThatHasGone) {
  connect().send("GET /wait HTTP/1.1\r\n\r\n");
  await_end_of("/wait");
}

TEST_F(TheHttpServer, BreaksConnectionsWhenItsProcessCrashes) {
  ByteClient client = connect();
  client.send("GET /wait HTTP/1.1\r\n\r\n");
  expect_service();
  runtime.crash(front);
  EXPECT_EQ(client.read_to(), "<closed>");
}

TEST_F(TheHttpServer, ServeNamesAPortThatIsInUse) {
  const std::string port = std::to_string(server->port());
  std::ostringstream out;
  std::ostringstream err;
  EXPECT_EQ(cli::run_command_line(
                test::built_in_world(),
                {"stalemate", "serve", "--consul-port", port, "--kubernetes-port", "0"}, out, err),
            2);
  EXPECT_THAT(err.str(),
              HasSubstr("cannot listen on 127.0.0.1:" + port + ": Address already in use"));
}

}  // namespace
}  // namespace stalemate::api
