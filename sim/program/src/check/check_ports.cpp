#include "check/check_ports.hpp"

#include <functional>

#include "stalemate/api/kubernetes.hpp"

namespace stalemate::program {
namespace {

/// Next to the program's own.
constexpr std::uint16_t check_kubernetes_port = 26'444;
constexpr std::uint16_t check_consul_port = 28'501;

}  // namespace

CheckPorts::CheckPorts(Launcher& launcher)
    : kubernetes_(launcher.listen(check_kubernetes_port), api::kubernetes_refusal,
                  api::largest_kubernetes_body,
                  std::bind_front(&CheckPorts::on_call, this, &Gateways::kubernetes,
                                  api::kubernetes_refusal)),
      consul_(launcher.listen(check_consul_port), api::consul_refusal, api::largest_consul_body,
              std::bind_front(&CheckPorts::on_call, this, &Gateways::consul, api::consul_refusal)) {
}

void CheckPorts::join(sim::Stage& stage, const Backends& backends) {
  stage.simulation()
      .host(sim::user_address)
      .set_boot(std::bind_front(&CheckPorts::boot, this, backends));
}

std::shared_ptr<void> CheckPorts::boot(const Backends& backends, Process& user) {
  const auto open = [&](std::unique_ptr<api::Front> front, api::Refuse refuse) {
    auto gateway = std::make_unique<api::Gateway>(user, std::move(front), refuse);
    gateway->on_ended = std::bind_front(&CheckPorts::on_ended, this);
    return gateway;
  };
  const auto gateways = std::make_shared<Gateways>();
  gateways_ = gateways;
  if (!backends.api_servers.empty()) {
    gateways->kubernetes =
        open(api::make_kubernetes_front(user, backends.api_servers), api::kubernetes_refusal);
  }
  if (!backends.consul.servers.empty()) {
    gateways->consul = open(api::make_consul_front(user, backends.consul), api::consul_refusal);
  }
  return {gateways, nullptr};
}

void CheckPorts::watch(std::vector<pollfd>& inputs) const {
  kubernetes_.watch(inputs);
  consul_.watch(inputs);
}

bool CheckPorts::exchange() {
  const bool moved = kubernetes_.exchange();
  return consul_.exchange() || moved;
}

void CheckPorts::on_call(GatewayField field, api::Refuse refuse,
                         std::shared_ptr<api::HttpCall> call) {
  const std::shared_ptr<Gateways> gateways = gateways_.lock();
  if (gateways && (*gateways).*field) {
    ((*gateways).*field)->admit(std::move(call));
    return;
  }
  call->respond(absent_api(refuse));
  on_ended(*call);
}

void CheckPorts::on_ended(const api::HttpCall& call) {
  answers.unmodelled.record(call.request(), call.status(), call.unmodelled());
  if (call.status() == 0 || call.status() >= 500) answers.any_server_error = true;
}

}  // namespace stalemate::program
