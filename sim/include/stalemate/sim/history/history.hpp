#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "stalemate/sim/history/recorder.hpp"
#include "stalemate/sim/world_type.hpp"

namespace stalemate::sim {

/// The calls and returns of one run's operations. A Model says what one copy with no faults would
/// answer. It has:
///
/// - the types `State`, which starts as `State{}` and has `<`; `Input`; and `Output`, which has
/// `==`
/// - `Output apply(State&, const Input&)`
/// - `std::string describe(const Input&)`, and the same for an Output
/// - optionally `std::string key(const Input&)`, if operations on different keys never affect each
///   other. A State is then that of one key.
template <class Model>
class History final : public HistoryRecorder {
 public:
  using State = typename Model::State;
  using Input = typename Model::Input;
  using Output = typename Model::Output;

  History(Simulation& simulation, Model model, HistoryOptions options)
      : HistoryRecorder(simulation, std::move(options)), model_(std::move(model)) {}

  /// Call it before the first message of the operation is sent.
  OperationId call(Input input) {
    std::string key;
    if constexpr (requires { model_.key(input); }) key = model_.key(input);
    entries_.push_back({std::move(input)});
    return note_call(std::move(key));
  }

  /// After a definite error, the operation must not have taken effect. After any other, and if this
  /// is never called, it may take effect at any later time, or never.
  void returned(OperationId id, Result<Output> result) {
    if (result) entries_.at(static_cast<std::size_t>(id)).output = std::move(*result);
    note_end(id, result ? nullptr : &result.error());
  }

 private:
  struct Entry {
    Input input;
    std::optional<Output> output;
  };

  const Entry& entry(OperationId id) const { return entries_[static_cast<std::size_t>(id)]; }

  ModelState number_of(State state) {
    const auto [known, is_new] = numbers_.try_emplace(std::move(state), states_.size());
    if (is_new) states_.push_back(&known->first);
    return known->second;
  }
  void forget_states() override {
    states_.clear();
    numbers_.clear();
    number_of(State{});
  }
  std::optional<ModelState> step(ModelState from, OperationId id) override {
    const auto& [input, output] = entry(id);
    State state = *states_[from];
    const Output modelled = model_.apply(state, input);
    if (output && !(*output == modelled)) return std::nullopt;
    return number_of(std::move(state));
  }
  std::string input_text(OperationId id) const override { return model_.describe(entry(id).input); }
  std::string output_text(OperationId id) const override {
    const std::optional<Output>& output = entry(id).output;
    return output ? model_.describe(*output) : std::string();
  }
  std::string output_text(OperationId id, ModelState from) const override {
    State state = *states_[from];
    return model_.describe(model_.apply(state, entry(id).input));
  }

  Model model_;
  std::vector<Entry> entries_;
  std::map<State, ModelState> numbers_;
  std::vector<const State*> states_;
};

/// Gives each run a history, which is `stage.part<History<Model>>()`, and declares the invariant
/// that it is linearizable. A world has one history for each type of model.
template <class Model>
void check_linearizable(WorldType& world, std::string name, std::string doc, Model model = {},
                        HistoryOptions options = {}) {
  world.build.emplace_back([model, options](const Value& /*setup*/, Stage& stage) {
    stage.add_part<History<Model>>(stage.simulation(), model, options);
  });
  const auto make = [](Stage& stage, Referee& referee) {
    return stage.part<History<Model>>().make_checker(referee);
  };
  world.invariants.push_back(
      {.name = std::move(name), .doc = std::move(doc), .make = make, .states_premise = true});
}

}  // namespace stalemate::sim
