#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "core/object_rig.hpp"
#include "http/json.hpp"
#include "stalemate/api/kubernetes.hpp"

namespace stalemate::api {

struct KeptExchange : Exchange {
  const Request& request() const override { return sent; }
  void respond(Response response) override { answer = std::move(response); }
  void begin_stream(Response head) override { answer = std::move(head); }
  void stream(std::string piece) override {
    const Json event = Json::parse(piece);
    events.push_back(event["type"]);
    objects.push_back(event["object"]);
  }
  Json json() const { return Json::parse(answer.body); }

  Request sent;
  Response answer{0};
  std::vector<std::string> events;
  std::vector<Json> objects;
};

/// The front over a simulated API server.
class KubernetesApi : public ::testing::Test, public core::ObjectRig {
 protected:
  ~KubernetesApi() override { client_host.crash(); }

  KeptExchange& send(std::string method, const std::string& target, std::string body = {},
                     Fields headers = {}) {
    KeptExchange& exchange = exchanges_.emplace_back();
    headers.emplace_back("content-type",
                         method == "PATCH" ? "application/merge-patch+json" : "application/json");
    exchange.sent = {
        .method = std::move(method), .headers = std::move(headers), .body = std::move(body)};
    EXPECT_TRUE(parse_target(target, exchange.sent));
    start(client(), front_->handle(&exchange));
    run_for(1s);
    return exchange;
  }

  const std::string maps = "/api/v1/namespaces/default/configmaps";
  const std::string sets = "/apis/apps/v1/namespaces/default/statefulsets";

 private:
  std::deque<KeptExchange> exchanges_;
  std::unique_ptr<Front> front_ = make_kubernetes_front(client(), {server_host.address()});
};

}  // namespace stalemate::api
