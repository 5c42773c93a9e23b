#pragma once

#include <memory>
#include <string>
#include <vector>

#include "activity.hpp"
#include "child_process.hpp"
#include "kubeconfig.hpp"
#include "replaced_process.hpp"
#include "stalemate/api/gateway.hpp"
#include "stalemate/live/interruption.hpp"
#include "stalemate/program/live_timeouts.hpp"
#include "stalemate/sim/stage.hpp"
#include "unmodelled_answers.hpp"
#include "work_log.hpp"

namespace stalemate::program {

/// An outside program in the place of a simulated process. Its HTTP requests become that process's
/// calls and streams, so faults act on them as on any others. It starts, crashes and pauses with
/// its host. It must outlive the run that it joins.
class ExternalProgram {
 public:
  /// Listens at once, on two free ports. Throws std::system_error.
  ExternalProgram(ReplacedProcess replaced, std::vector<std::string> command,
                  const LiveTimeouts& timeouts);
  ExternalProgram(const ExternalProgram&) = delete;
  ExternalProgram& operator=(const ExternalProgram&) = delete;

  /// Call it once the world is built, and before it boots.
  void join(sim::Stage& stage);
  sim::Stage& stage() const { return *stage_; }
  sim::Simulation& simulation() const { return *simulation_; }

  /// Between events: serves the sockets for `limit`, or until a request comes. Throws
  /// std::runtime_error if the program has ended or never connected, or the user has interrupted.
  void listen(Duration limit);

  Activity& activity() { return activity_; }
  /// It is running, and has made no request since it started.
  bool is_starting() const;

  WorkLog& work() { return work_; }
  const UnmodelledAnswers& answers() const { return answers_; }
  const Tail& output() const { return output_; }
  const Tail& requests() const { return requests_; }

 private:
  /// One start of the program, and the gateways for it. A gateway is null if its API is absent.
  struct Incarnation {
    std::unique_ptr<api::Gateway> kubernetes;
    std::unique_ptr<api::Gateway> consul;
    /// Last, so that the program dies before it can see its connections break.
    std::optional<ChildProcess> child;
    bool has_connected = false;
    /// On the activity's clock.
    Duration connect_by{};
    std::optional<Duration> ended_at;
  };
  using GatewayField = std::unique_ptr<api::Gateway> Incarnation::*;

  api::ServerOptions options_for(GatewayField field, api::Refuse refuse, std::size_t largest_body);
  std::shared_ptr<void> boot(Process& process);
  std::unique_ptr<api::Gateway> open_gateway(Process& process, std::unique_ptr<api::Front> front,
                                             api::Refuse refuse);
  void on_call(GatewayField field, api::Refuse refuse, std::shared_ptr<api::HttpCall> call);
  void on_ended(const api::HttpCall& call);
  void record(const api::HttpCall& call);
  void check_on(Incarnation& incarnation);
  [[noreturn]] void give_up(const std::string& cause) const;

  ReplacedProcess replaced_;
  std::vector<std::string> command_;
  Duration connect_within_;
  Activity activity_;
  Tail output_;
  Tail requests_;
  WorkLog work_;
  UnmodelledAnswers answers_;
  bool has_namespace_ = false;

  /// For its sockets and signals alone.
  live::RealRuntime runtime_;
  live::Interruption interruption_{runtime_};
  api::HttpServer kubernetes_;
  api::HttpServer consul_;
  Kubeconfig kubeconfig_{kubernetes_.url()};

  sim::Stage* stage_ = nullptr;
  sim::Simulation* simulation_ = nullptr;
  /// The host owns it.
  std::weak_ptr<Incarnation> incarnation_;
};

}  // namespace stalemate::program
