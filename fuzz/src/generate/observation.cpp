#include "generate/observation.hpp"

#include <algorithm>

#include "stalemate/runtime/hash.hpp"
#include "stalemate/sim/stage.hpp"

namespace stalemate::fuzz {

sim::RunOptions Observer::options() {
  return {.on_built =
              [this](sim::Stage& stage) {
                stage_ = &stage;
                stage.simulation().network().add(*this);
              },
          .on_step =
              [this](std::size_t step) {
                note_probes(stage_->simulation().probes());
                step_ = step;
                first_message_of_step_ = seen_.messages.size();
              }};
}

void Observer::note_probes(const std::vector<const Probe*>& reached, Address sender) {
  for (; probes_noted_ < reached.size(); ++probes_noted_) {
    if (step_) seen_.probes.try_emplace(hash_text(reached[probes_noted_]->name), *step_, sender);
  }
}

void Observer::intercept(sim::Transit& transit) {
  using Leg = sim::Transit::Leg;
  note_probes(stage_->simulation().probes(), transit.from);
  if (!step_ || (transit.leg != Leg::request && transit.leg != Leg::to_opener)) return;
  const Address process = transit.caller();
  const Subject& subject = transit.request.subject();
  const std::span<const sim::CallPattern> calls = stage_->layout().process(process).calls;
  const auto call = std::ranges::find_if(calls, [&](const sim::CallPattern& pattern) {
    return pattern.op == subject.op && pattern.kind == subject.kind;
  });
  if (call == calls.end()) return;

  const auto pattern = static_cast<std::size_t>(call - calls.begin());
  for (ObservedMessage& message : std::span(seen_.messages).subspan(first_message_of_step_)) {
    if (message.process != process || message.pattern != pattern) continue;
    ++message.times;
    return;
  }
  seen_.messages.push_back(
      {*step_, process, process == transit.to ? transit.from : transit.to, pattern, 1});
  seen_.calls.try_emplace(mix(hash_text(call->op), call->kind), *step_, process);
}

Observation Observer::finish(const sim::RunResult& result) && {
  note_probes(result.probes);
  return std::move(seen_);
}

}  // namespace stalemate::fuzz
