#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "generate/draw_bias.hpp"
#include "stalemate/fuzz/search_filter.hpp"
#include "stalemate/sim/plan/plan.hpp"

namespace stalemate::fuzz {

/// Names of the subsystems that are on.
using Focus = std::vector<std::string_view>;

/// Adds `name` and all that it brings.
void widen_focus(Focus& focus, const sim::WorldType& world, std::string_view name);
Focus draw_focus(const sim::WorldType& world, const SearchFilter& filter, sim::Random& random);
/// The subsystems whose verbs a plan uses; all that are sought, if it uses none.
Focus focus_of(const sim::Plan& plan, const sim::WorldType& world, const SearchFilter& filter);

inline bool is_in(const Focus& focus, const sim::Verb& verb) {
  return verb.subsystem.empty() || std::ranges::count(focus, verb.subsystem) > 0;
}

inline bool takes(const sim::Verb& verb, std::string_view key) {
  return std::ranges::count(verb.args.fields, key, &sim::Param::name) > 0;
}

/// Whether a fault can be kept to one sort of watch, or else to one sort of call.
inline bool can_name_messages(const sim::Verb& fault, bool of_watches) {
  return takes(fault, "kind") && takes(fault, "op") != of_watches;
}

/// Makes a fault on calls hit only a few. If it went on, the calls that follow would never be made.
void make_brief(sim::Step& fault, sim::Random& random);

/// Edited plans grow little further. Longer ones cost more and seldom reach more.
inline constexpr std::size_t most_edited_steps = 50;

/// `setup`, with what the subsystems in `focus` need.
sim::Value draw_setup(const sim::WorldType& world, const Focus& focus, sim::Random& random,
                      sim::Value setup = sim::Value::record());

/// A plan's seed, short enough to read and type.
inline std::uint64_t draw_run_seed(sim::Random& random) {
  return random.between(1, 999'999);
}

/// One run's configuration, after Groce et al., "Swarm Testing": a few verbs, used heavily, reach
/// states that all verbs together keep undoing.
class Swarm {
 public:
  Swarm(const sim::WorldType& world, const sim::Value& setup, Focus focus,
        const SearchFilter& filter, sim::Random& random);

  /// Those that put the world to work, in declared order.
  std::vector<const sim::Verb*> opening_verbs() const;
  /// Null if no verb of that kind is on.
  const sim::Verb* draw_verb(sim::Verb::Kind kind);
  /// Any kind of step, to follow `earlier`. Empty if no verb will conform.
  std::optional<sim::Step> draw_step(std::span<const sim::Step> earlier);
  std::optional<sim::Step> draw_step(const sim::Verb& verb, std::span<const sim::Step> earlier);
  /// It follows `model`, which may be null, in most of the names that they share.
  std::optional<sim::Step> draw_step_like(const sim::Verb& verb, const sim::Step* model);
  /// Requests about the same things as `first`, none of which waits for the one before.
  std::vector<sim::Step> draw_burst(sim::Step first);
  /// Faults that each hit one sort of message a little. Most such faults do no harm, so one run
  /// with many tries as much as a run for each would.
  std::vector<sim::Step> draw_storm();
  /// The same step, with one key added, removed or changed.
  std::optional<sim::Step> vary(const sim::Step& step);

  /// Whether it could be on, in this layout and focus.
  bool can_use(const sim::Verb& verb) const;
  /// Whether its subsystem is one that another in the focus brings.
  bool is_brought(const sim::Verb& verb) const;
  const sim::Layout& layout() const { return layout_; }
  sim::Context context() const { return {world_, layout_, nothing_, nullptr, &focus_}; }

 private:
  struct Choice {
    const sim::Verb* verb;
    std::size_t weight;
  };

  void choose_requests();
  void choose_faults();
  const sim::Verb* pick(const std::vector<Choice>& choices);
  const sim::Step* pick_request(std::span<const sim::Step> earlier);
  const sim::Step* pick_model(const sim::Verb& verb, std::span<const sim::Step> earlier);
  sim::Value vary(const sim::Value& value, const sim::Param& param, const sim::Context& context);

  const sim::WorldType& world_;
  const SearchFilter& filter_;
  sim::Random& random_;
  const sim::Value nothing_;
  sim::Layout layout_;
  Focus focus_;
  DrawBias bias_;
  std::vector<Choice> requests_;
  std::vector<Choice> faults_;
  // Percentages of all steps.
  std::size_t fault_share_;
  std::size_t wait_share_;
  std::size_t settle_share_;
};

}  // namespace stalemate::fuzz
