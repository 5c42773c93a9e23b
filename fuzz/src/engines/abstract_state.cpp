#include "engines/abstract_state.hpp"

#include "stalemate/sim/world_type.hpp"

namespace stalemate::fuzz {
namespace {

std::uint64_t operation_of(const Message& request) {
  return mix(hash_text(request.subject().op), request.subject().kind);
}

}  // namespace

void AbstractState::listen(sim::Stage& stage) {
  sim::Feed& feed = stage.simulation().feed();
  feed.on_call([this](const sim::SentCall& call) {
    if (call.request.subject().writes) last_write_ = operation_of(call.request);
  });
  feed.on_any_change([this](const Change& change) {
    last_table_ = change.type->table;
    last_change_shape_ = (change.before != nullptr ? 2 : 0) + (change.after != nullptr ? 1 : 0);
  });
  feed.on_strike([this](const sim::Strike& strike) {
    const std::uint64_t met =
        mix(hash_text(strike.verb),
            strike.request != nullptr ? operation_of(*strike.request) : last_write_);
    note_(met);
    note_(mix(mix(met, last_table_), last_change_shape_));
  });
}

void AbstractState::conclude(const sim::Plan& plan, const sim::RunResult& result) const {
  for (const Probe* probe : result.probes) {
    const std::uint64_t reached = hash_text(probe->name);
    note_(reached);
    for (const std::size_t step : result.faults_in_effect) {
      note_(mix(reached, plan.steps[step].verb->name));
    }
  }
  for (const std::size_t invariant : result.premises_held) note_(mix(0, invariant));
}

}  // namespace stalemate::fuzz
