#pragma once

#include <optional>

#include "generate/swarm.hpp"
#include "observe/observation.hpp"
#include "observe/targets.hpp"

namespace stalemate::fuzz {

/// Draws steps that meet what a parent's run really had, where other draws would seldom meet
/// anything. They are yet to be conformed.
class AimedSteps {
 public:
  AimedSteps(const sim::WorldType& world, const TargetTables& targets, const Parent& parent,
             Swarm& swarm, sim::Random& random)
      : world_(world), targets_(targets), parent_(parent), swarm_(swarm), random_(random) {}

  /// A request that fits the state at the step `place`. It tends to be about the same things as the
  /// steps that this has drawn before.
  std::optional<sim::Step> request(std::size_t place);
  /// A fault on this message, or, unless it must be `precise`, on one of its two ends.
  std::optional<sim::Step> fault(const ObservedMessage& message, bool precise = false);
  /// A fault that takes this process down and starts it again.
  std::optional<sim::Step> restart(Address process);
  /// A value for `after` that waits for some moment in the life of such a message.
  sim::Value trigger(const ObservedMessage& message);

  const sim::ProcessInfo& process(Address address) const {
    return swarm_.layout().process(address);
  }
  const sim::CallPattern& pattern_of(const ObservedMessage& message) const {
    return process(message.process).calls[message.pattern];
  }

 private:
  std::optional<sim::Step> draw_request(std::size_t place);
  const sim::Step* pick_served(std::size_t place, bool only_makers);
  const HeldRow* pick_row(const TargetTables::Binding& binding, std::size_t place);
  void point_at(const HeldRow& row, const TargetTables::Binding& binding, sim::Step& step);
  const sim::Verb* pick_fault(const sim::CallPattern& call, bool precise);
  std::size_t names_shared(const std::vector<std::string>& names) const;

  const sim::WorldType& world_;
  const TargetTables& targets_;
  const Parent& parent_;
  Swarm& swarm_;
  sim::Random& random_;
  /// The names and kinds that the steps so far have been about.
  std::vector<std::string> subject_;
};

}  // namespace stalemate::fuzz
