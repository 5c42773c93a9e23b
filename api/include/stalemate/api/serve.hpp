#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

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
  /// Have every HTTP, TCP and gRPC check pass, unless it is told otherwise.
  bool passing_checks = false;
  /// Controllers to leave out, from among serve_controllers().
  std::vector<std::string> without;
};

/// The names of the controllers that can run behind the Kubernetes API.
std::vector<std::string> serve_controllers();

/// What the Kubernetes API made of a manifest.
struct InstallOutcome {
  /// Empty if the object is now stored.
  std::string refusal;
  std::vector<std::string> warnings;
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

  /// Creates an object from its manifest in JSON, or merges the manifest into it. It creates the
  /// namespace too if that is missing, and runs the runtime until it has the answer.
  InstallOutcome install(const std::string& manifest);

  /// `listener` hears of each webhook, CEL rule and the like that is stored and not run, now and at
  /// each later write of its object.
  void on_not_run(const std::function<void(const std::string& sentence)>& listener);

  /// Runs the runtime for as long as the command runs, with an environment that leads it to the two
  /// APIs. Signals are passed on to it, and what it leaves running is ended. Returns its exit
  /// status as a shell would. Throws std::system_error if it cannot be started.
  int run_command(const std::vector<std::string>& command);

  /// Runs the runtime until SIGINT or SIGTERM. `on_ready` is called once those are caught.
  void run_until_interrupted(const std::function<void()>& on_ready);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace stalemate::api
