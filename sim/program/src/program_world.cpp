#include "stalemate/program/program_world.hpp"

#include <algorithm>

#include "check/user_check.hpp"
#include "general_checks/general_checks.hpp"
#include "launchers/confined_launcher.hpp"
#include "launchers/simulated_launcher.hpp"
#include "program_run.hpp"
#include "stalemate/sim/plan/input_error.hpp"
#include "stalemate/sim/random.hpp"
#include "stalemate/sim/runner/wire.hpp"
#include "stalemate/sim/stage.hpp"
#include "wiring/replaced_process.hpp"

namespace stalemate::program {
namespace {

/// An operation, a kind, and whether the call writes.
using SeenCall = std::tuple<std::string, std::string, bool>;

sim::Value draw_setup_of(const sim::WorldType& world, const std::vector<std::string>& subsystems) {
  sim::Value setup = sim::Value::record();
  sim::Random random(0);
  for (const sim::Subsystem& subsystem : world.subsystems) {
    if (subsystem.draw_setup && std::ranges::count(subsystems, subsystem.name) > 0) {
      subsystem.draw_setup(random, setup);
    }
  }
  return setup;
}

/// A program that replaces nothing belongs with the API servers.
std::vector<std::string> subsystems_of(const sim::WorldType& world,
                                       const std::vector<std::string>& replaced) {
  const sim::Layout layout = world.layout_of(draw_setup_of(world, sim::names_in(world.subsystems)));
  const sim::Layout::Names& servers = layout.names("API server");
  std::set<std::string> subsystems;
  for (const std::string& name :
       replaced.empty() ? std::vector(servers.begin(), servers.end()) : replaced) {
    const std::optional<Address> found = layout.find_process(name);
    if (found) subsystems.emplace(layout.process(*found).subsystem);
  }
  subsystems.erase("");
  return {subsystems.begin(), subsystems.end()};
}

}  // namespace

ProgramWorld::ProgramWorld(const sim::WorldType& base, ProgramOptions options)
    : shared_(std::make_unique<Shared>(base, std::move(options))),
      world_(base),
      subsystems_(subsystems_of(base, shared_->options.replace)) {
  STALEMATE_ASSERT(!shared_->options.command.empty());
  world_.lay_out.emplace_back(
      [this](const sim::Value& /*setup*/, sim::Layout& layout) { lay_out(layout); });
  // They are states of our own processes, which no search of a program sets out to reach.
  world_.probes.clear();
  declare_general_checks(world_);
  if (!shared_->options.check.empty()) world_.invariants.push_back(UserCheck::invariant());
  world_.run_with_program = std::bind_front(run_with_program, std::cref(*shared_));
  // Whatever a generated plan is about, its world has the program's place in it.
  for (sim::Subsystem& subsystem : world_.subsystems) {
    subsystem.draw_setup = [this, &base, own = subsystem.draw_setup](sim::Random& random,
                                                                     sim::Value& setup) {
      if (own) own(random, setup);
      for (const sim::Subsystem& home : base.subsystems) {
        if (home.draw_setup && std::ranges::count(subsystems_, home.name) > 0) {
          home.draw_setup(random, setup);
        }
      }
    };
  }
}

ProgramWorld::~ProgramWorld() = default;

void ProgramWorld::lay_out(sim::Layout& layout) const {
  std::vector<Address> replaced = find_replaced_processes(layout, shared_->options.replace);
  if (replaced.empty()) {
    layout.add_process({.name = std::string(program_process)});
    replaced.push_back(*layout.find_process(program_process));
  }
  std::vector<sim::CallPattern> more = learned_calls_;
  std::erase_if(more, [&](const sim::CallPattern& seen) {
    return std::ranges::any_of(layout.process(replaced.front()).calls, [&](const auto& declared) {
      return declared.op == seen.op && declared.kind == seen.kind;
    });
  });
  layout.hand_to_program(replaced, std::move(more));
}

void ProgramWorld::check_machine() const {
  if (shared_->options.unconfined) return;
  try {
    // It is stopped at its first instruction, and never runs.
    const Command self{{"/proc/self/exe"}, {}, STDERR_FILENO};
    if (shared_->options.on_real_clock) {
      ConfinedLauncher({}).start(self);
    } else {
      SimulatedLauncher({}, 0).start(self);
    }
  } catch (const TracingRefused& refusal) {
    throw std::runtime_error(std::string(refusal.what()) +
                             (shared_->options.on_real_clock
                                  ? ", so the program cannot be confined; with --unconfined, it "
                                    "runs and can reach any host"
                                  : ", so the program cannot be put on the simulated clock; `live` "
                                    "runs it on the real one"));
  }
}

const sim::WorldType& ProgramWorld::base() const {
  return shared_->base;
}

sim::Value ProgramWorld::least_setup() const {
  return draw_setup_of(world_, subsystems_);
}

void ProgramWorld::learn_calls(sim::Runner& runner, const sim::Value& setup) {
  // This names the processes that can be replaced, if the program's are not among them.
  world_.layout_of(draw_setup_of(world_, sim::names_in(world_.subsystems)));
  std::set<SeenCall> seen;
  sim::RunOptions options{.skipped_invariants = sim::names_in(world_.invariants)};
  options.on_built = [&](sim::Stage& stage) {
    stage.simulation().feed().on_call([&](const sim::SentCall& call) {
      const Subject& subject = call.request.subject();
      if (call.from == stage.layout().program())
        seen.emplace(subject.op, subject.kind, subject.writes);
    });
  };
  const sim::RunResult result = runner.run({setup}, options, [&] { return sim::to_wire(seen); });
  if (!result.inconclusive.empty()) throw std::runtime_error(result.inconclusive);
  for (const auto& [op, kind, writes] : sim::from_wire<std::set<SeenCall>>(result.collected)) {
    learned_calls_.push_back(
        {*words_.insert(op).first, *words_.insert(kind).first, writes, op == "watch"});
  }
}

}  // namespace stalemate::program
