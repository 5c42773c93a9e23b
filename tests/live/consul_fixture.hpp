#pragma once

#include <deque>
#include <optional>
#include <string>

#include <gmock/gmock.h>

#include "http/json.hpp"
#include "stalemate/api/consul.hpp"
#include "stalemate/runtime/assert.hpp"

namespace stalemate::api {

/// The cluster of `serve` and its front, with no socket.
class ConsulFixture : public ::testing::Test {
 protected:
  class RecordedExchange final : public Exchange {
   public:
    const Request& request() const override { return sent; }
    void respond(Response response) override { answer = std::move(response); }
    void begin_stream(Response /*head*/) override { ADD_FAILURE() << "no route streams"; }
    void stream(std::string /*piece*/) override {}

    Request sent;
    std::optional<Response> answer;
  };

  ConsulFixture() {
    runtime_.start(address_, [this](Process& process) {
      std::shared_ptr<Front> front = make_consul_front(process, backend_);
      front_ = front.get();
      return front;
    });
  }

  RecordedExchange& begin(std::string method, std::string_view target, std::string body = {}) {
    RecordedExchange& exchange = exchanges_.emplace_back();
    exchange.sent = {.method = std::move(method), .body = std::move(body)};
    STALEMATE_ASSERT(parse_target(target, exchange.sent));
    Process& process = *runtime_.process(address_);
    process.spawn(front_->handle(&exchange));
    process.run_ready();
    return exchange;
  }

  Response finish(const RecordedExchange& exchange) {
    for (int turn = 0; turn < 10'000 && !exchange.answer; ++turn) runtime_.run(500us);
    return exchange.answer.value_or(Response{0, "no answer"});
  }

  Response get(std::string_view target) { return finish(begin("GET", target)); }
  Response put(std::string_view target, std::string body = {}) {
    return finish(begin("PUT", target, std::move(body)));
  }
  Json read(std::string_view target) { return Json::parse(get(target).body); }

  static std::string header(const Response& response, std::string_view name) {
    for (const auto& [key, value] : response.headers) {
      if (key == name) return value;
    }
    return {};
  }
  /// The status and the body.
  static std::string summary(const Response& response) {
    return std::to_string(response.status) + " " + response.body;
  }

 private:
  std::deque<RecordedExchange> exchanges_;
  live::RealRuntime runtime_;
  ConsulBackend backend_ = add_consul_cluster(runtime_);
  Address address_ = runtime_.add_process("front");
  Front* front_ = nullptr;
};

}  // namespace stalemate::api
