#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "check/user_check.hpp"
#include "judging/exits.hpp"
#include "judging/heartbeats.hpp"
#include "judging/repetition.hpp"
#include "judging/unmodelled_answers.hpp"
#include "judging/work_log.hpp"
#include "pacing/activity.hpp"
#include "stalemate/api/gateway.hpp"
#include "stalemate/program/program_options.hpp"
#include "stalemate/sim/stage.hpp"
#include "system/scratch_folder.hpp"
#include "wiring/api_port.hpp"
#include "wiring/output_log.hpp"
#include "wiring/replaced_process.hpp"

namespace stalemate::program {

/// An outside program as a process of the simulation. Its HTTP requests become that process's calls
/// and streams, so faults act on them as on any others. It starts, crashes and pauses with its
/// host. It must outlive the run that it joins. A pacer drives it, between the simulation's events.
class ExternalProgram {
 public:
  /// Throws std::system_error.
  ExternalProgram(Launcher& launcher, const ProgramOptions& options, const ScratchRoot& scratch);
  ExternalProgram(const ExternalProgram&) = delete;
  ExternalProgram& operator=(const ExternalProgram&) = delete;

  /// Call it once the world is built, and before it boots.
  void join(sim::Stage& stage);
  /// Call it after the run. The trace, if there is one, gets the program's output.
  void finish(sim::Trace* trace);
  sim::Stage& stage() const { return *stage_; }
  sim::Simulation& simulation() const { return stage_->simulation(); }
  sim::Host& host() const { return simulation().host(address_); }

  /// Starts, pauses or resumes the command, as its host has been. Returns whether it did any of
  /// that.
  bool follow_host();
  /// Whether the command could run now.
  bool is_running() const;
  /// Whether exchange() has something to send.
  bool has_news() const {
    return kubernetes_.has_news() || consul_.has_news() || check_.has_news();
  }
  void watch(std::vector<pollfd>& inputs) const;
  /// Sends answers, and takes requests and output. Returns whether the command may be able to go
  /// on.
  bool exchange();
  /// Restarts a command that has exited, as a kubelet would. Throws sim::Inconclusive if there is
  /// no use in going on: it never connected, has ended for good, has spent its requests, or has
  /// broken down.
  void check_health();

  /// Before this, no request of the user's can be the cause of an exit.
  void note_script_began() { has_script_begun_ = true; }
  /// It has panicked, keeps exiting, or loops with no pause. Ask after finish().
  const std::optional<sim::Violation>& breakdown() const { return breakdown_; }
  /// If not empty: how it once exited with no fault to explain that.
  const std::string& unexplained_exit() const { return unexplained_exit_; }

  Activity& activity() { return activity_; }
  /// It has made no request since it started, or is about to be restarted.
  bool is_starting() const;
  /// Whether a heartbeat may still be on its way to the caches.
  bool is_amid_heartbeat() const;

  UserCheck& check() { return check_; }
  WorkLog& work() { return work_; }
  const UnmodelledAnswers& answers() const { return answers_; }
  const OutputLog& output() const { return output_; }
  std::uint64_t requests() const { return requests_; }

 private:
  struct Incarnation;
  using GatewayField = std::unique_ptr<api::Gateway> Incarnation::*;

  std::shared_ptr<void> boot(Process& process);
  std::unique_ptr<api::Gateway> open_gateway(Process& process, std::unique_ptr<api::Front> front,
                                             api::Refuse refuse);
  void on_call(GatewayField field, api::Refuse refuse, std::shared_ptr<api::HttpCall> call);
  void on_ended(const api::HttpCall& call);
  void on_change(const Change& change);
  void on_exit(const End& end, bool has_connected);
  void note_breakdown(std::string_view check, std::string what, std::string expected,
                      std::string actual);
  std::string with_last_output(const std::string& cause);
  [[noreturn]] void give_up(const std::string& cause);

  Launcher& launcher_;
  Duration connect_within_;
  ScratchFolder folder_;
  ApiPort kubernetes_;
  ApiPort consul_;
  OutputLog output_;
  Command command_;
  UserCheck check_;

  Activity activity_;
  Heartbeats heartbeats_;
  Repetition repetition_;
  WorkLog work_;
  UnmodelledAnswers answers_;
  std::uint64_t requests_ = 0;
  std::vector<sim::OutputLine> request_log_;
  Instant last_heartbeat_ = Instant::min();
  Exits exits_;
  bool has_script_begun_ = false;
  std::optional<sim::Violation> breakdown_;
  std::string unexplained_exit_;

  sim::Stage* stage_ = nullptr;
  Address address_ = Address::nobody;
  Backends backends_;
  bool has_namespaces_ = false;
  /// The host owns it.
  std::weak_ptr<Incarnation> incarnation_;
};

}  // namespace stalemate::program
