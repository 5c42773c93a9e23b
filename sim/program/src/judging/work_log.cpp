#include "judging/work_log.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "judging/heartbeats.hpp"
#include "stalemate/sim/run.hpp"
#include "wiring/replaced_process.hpp"

namespace stalemate::program {

void WorkLog::follow(sim::Stage& stage, Address process) {
  sim::Simulation& simulation = stage.simulation();
  simulation.feed().on_any_change([this, process, &stage, &simulation](const Change& change) {
    if (change.writer.process != process || change.holder == process) return;
    // To keep a TTL check alive may be all of a program's work.
    const auto& is_heartbeat = stage.conditions().is_heartbeat;
    if (is_heartbeat && is_heartbeat(change) && !refreshes_ttl(change)) return;
    unanswered_.insert(change.writer.request);
    settles_before_last_change = settles;
    last_change_event = simulation.events();
    last_change_time = simulation.now();
  });
  simulation.feed().on_answer([this, process](const sim::AnsweredCall& answered) {
    const IncomingCall& call = answered.call;
    if (call.caller != process || unanswered_.erase(call.origin.request) == 0) return;
    kinds.emplace(call.request->subject().kind);
    servers.insert(answered.server);
  });
}

ReplacedWork simulate_replaced(const sim::WorldType& world, const sim::Plan& plan,
                               const std::vector<std::string>& processes) {
  ReplacedWork replaced{fmt::format("{}", fmt::join(processes, " and "))};
  if (processes.empty()) return replaced;
  const sim::Layout layout = world.layout_of(plan.world);
  const std::vector<Address> addresses = find_replaced_processes(layout, processes);
  WorkLog& work = replaced.work;
  sim::RunOptions options;
  options.on_built = [&](sim::Stage& stage) {
    for (const Address address : addresses) work.follow(stage, address);
  };
  options.on_step = [&](std::size_t step) {
    if (step > 0 && plan.steps[step - 1].verb->kind == sim::Verb::Kind::settle) ++work.settles;
  };
  sim::run(world, plan, options);
  const Backends backends = backends_of(layout, addresses.front());
  for (const Address server : work.servers) {
    if (!backends.reach(server)) replaced.out_of_reach.push_back(layout.short_name(server));
  }
  return replaced;
}

}  // namespace stalemate::program
