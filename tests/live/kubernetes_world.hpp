#pragma once

#include <string>
#include <vector>

#include "http/json.hpp"
#include "stalemate/api/kubernetes.hpp"
#include "stalemate/world/objects.hpp"

namespace stalemate::api {

/// A step that sends one request through the Kubernetes front.
inline std::string http_step(const std::string& method, const std::string& path,
                             const Json& body = nullptr) {
  return to_text(
      {{"http",
        {{"method", method}, {"path", path}, {"body", body.is_null() ? "" : to_text(body)}}}});
}

inline Task<Status> send_through_front(std::vector<Response>* responses, sim::Stage& stage,
                                       sim::Value args) {
  struct OneAnswer : Exchange {
    const Request& request() const override { return sent; }
    void respond(Response response) override { answer = std::move(response); }
    void begin_stream(Response /*head*/) override {}
    void stream(std::string /*piece*/) override {}

    Request sent;
    Response answer{0};
  } exchange;
  const std::string& method = args["method"].text();
  const char* type = method == "PATCH" ? "application/merge-patch+json" : "application/json";
  exchange.sent = {
      .method = method, .headers = {{"content-type", type}}, .body = args["body"].text()};
  STALEMATE_ASSERT(parse_target(args["path"].text(), exchange.sent));
  const auto front = make_kubernetes_front(stage.user(), world::api_servers(stage));
  co_await front->handle(&exchange);
  responses->push_back(exchange.answer);
  co_return Done{};
}

/// Declares the verb of http_step(), which adds its response to `responses`.
inline void add_http_verb(sim::WorldType& world, std::vector<Response>& responses) {
  world.add_request(
      {.name = "http", .doc = "Send a request.", .weight = 0},
      {sim::param::text("method", ""), sim::param::text("path", ""), sim::param::text("body", "")},
      std::bind_front(send_through_front, &responses));
}

}  // namespace stalemate::api
