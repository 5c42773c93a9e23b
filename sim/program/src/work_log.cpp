#include "work_log.hpp"

#include "stalemate/sim/run.hpp"

namespace stalemate::program {

void WorkLog::follow(sim::Stage& stage, Address process) {
  sim::Simulation& simulation = stage.simulation();
  simulation.feed().on_any_change([this, process, &simulation](const Change& change) {
    if (change.writer.process != process || change.holder == process) return;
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

WorkLog simulate_work(const sim::WorldType& world, const sim::Plan& plan, Address process) {
  WorkLog work;
  sim::RunOptions options;
  options.on_built = [&](sim::Stage& stage) { work.follow(stage, process); };
  options.on_step = [&](std::size_t step) {
    if (step > 0 && plan.steps[step - 1].verb->kind == sim::Verb::Kind::settle) ++work.settles;
  };
  sim::run(world, plan, options);
  return work;
}

}  // namespace stalemate::program
