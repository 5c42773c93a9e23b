#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "stalemate/live/real_runtime.hpp"

namespace stalemate::api {

struct ServeOptions {
  /// Zero takes any that is free.
  std::uint16_t consul_port = 0;
  std::uint16_t kubernetes_port = 0;
  /// Report every pod ready, and let deleted ones stop gracefully.
  bool kubelet = false;
  /// Give Services of that type a load balancer, in a cloud that is a fake.
  bool load_balancers = false;
};

/// The core's processes in a runtime, behind the Consul and Kubernetes APIs on 127.0.0.1. It has no
/// authentication, and its state is in memory. The runtime outlives it.
class ControlPlane {
 public:
  /// Listens at once, and answers while the runtime runs. Throws std::system_error.
  ControlPlane(live::RealRuntime& runtime, const ServeOptions& options);
  ControlPlane(const ControlPlane&) = delete;
  ControlPlane& operator=(const ControlPlane&) = delete;
  ~ControlPlane();

  std::string consul_url() const;
  std::string kubernetes_url() const;

  /// Runs the runtime until SIGINT or SIGTERM. `on_ready` is called once those are caught.
  void run_until_interrupted(const std::function<void()>& on_ready);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace stalemate::api
