#pragma once

#include "stalemate/records/agent_requests.hpp"
#include "stalemate/records/workload_requests.hpp"
#include "stalemate/runtime/process.hpp"

namespace stalemate::world {

/// Decides what probes find, on one machine or, with no agent, on all.
struct SetProbes {
  using Reply = Done;
  std::string agent;
  std::vector<core::ProbeResult> results;

  Subject subject() const { return {"set", "Probe", {}, agent, true}; }
};

/// Ends the running tasks of a job. An empty agent or task stands for any.
struct ExitTasks {
  using Reply = Done;
  core::FullName job;
  std::string agent;
  std::string task;
  bool with_success = false;
  /// If given, only the tasks of these.
  std::optional<std::set<std::string>> allocations;

  Subject subject() const { return {"exit", core::task_kind, job.ns, job.name, true}; }
};

/// The machines of one cluster: the tasks that really run, and what probes really find.
///
/// Fault model: none. A task starts and stops at once, runs for its time or until a scenario ends
/// it, and outlives its client. A probe reports each change at once. No fault touches the way to a
/// machine.
class Machines {
 public:
  explicit Machines(Process& process);

  Status set_probes(const SetProbes& request);

 private:
  struct Running {
    core::FullName job;
    core::TaskState state;
  };
  struct Machine {
    std::map<std::string, core::CheckStatus> probes;
    std::map<std::pair<std::string, std::string>, Running> tasks;
    std::list<Stream*> agents;
    std::list<Stream*> clients;
  };

  Status exit_tasks(const ExitTasks& request);
  Task<> serve_agent(core::WatchProbes request, Stream stream);
  Task<> serve_client(core::DriveTasks request, Stream stream);
  void start(Machine& machine, const core::StartTask& request);
  Task<> finish(Machine* machine, core::TaskState task, Duration delay);
  void stop(Machine& machine, const core::StopTask& request);
  void kill(Machine& machine, const core::KillTask& request);
  void forget(Machine& machine, const core::ForgetTasks& request);
  void halt(Machine& machine, core::TaskState& task, core::TaskPhase end);
  void tell(Machine& machine, const core::TaskState* before, const core::TaskState& after);

  Process& process_;
  std::map<std::string, core::CheckStatus> shared_probes_;
  std::map<std::string, Machine> machines_;
};

}  // namespace stalemate::world
