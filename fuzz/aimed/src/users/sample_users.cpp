#include "users/sample_users.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace stalemate::aimed {
namespace {

constexpr const char* other_namespace = "other";
constexpr std::array pod_states{"succeeded", "failed", "unready", "ready"};
constexpr std::array<const char*, 4> policies{nullptr, nullptr, "Foreground", "Orphan"};
/// Of the edits, this many count among the basics.
constexpr std::size_t basic_edits = 2;

/// `made` has created the sample.
std::vector<Script> basics_of(const Script& made, const Sample& sample) {
  const auto next = [&] { return Script(made); };
  std::vector<Script> scripts{made, next().remove().create(), next().remove()};
  for (const Edit& edit : std::span(sample.edits).first(std::min(sample.edits.size(), basic_edits)))
    scripts.push_back(next().patch(edit.patch));
  if (!sample.pods.empty()) {
    for (const char* state : std::span(pod_states).first(3))
      scripts.push_back(next().set_pod(sample.pods.front(), state));
    scripts.push_back(next().delete_pod(sample.pods.front()));
  }
  if (!sample.edits.empty()) {
    const Edit& edit = sample.edits.front();
    scripts.push_back(next().patch(edit.patch).patch(edit.undo));
    scripts.push_back(next().patch(edit.patch).remove());
  }
  scripts.push_back(next().remove("Foreground"));
  return scripts;
}

std::vector<Script> details_of(const Script& made, const Sample& sample) {
  const auto next = [&] { return Script(made); };
  std::vector<Script> scripts{next().remove("Orphan").create(),
                              next().remove("Foreground").create()};
  if (sample.is_namespaced) {
    scripts.push_back(next().move_to(other_namespace).prepare().create().remove());
    scripts.push_back(next().delete_through_an_owner());
  }
  std::vector<Script> meddling;
  for (const Child& child : sample.children) meddling.push_back(next().delete_child(child));
  for (const Child& child : sample.children) {
    if (!child.drift.is_null()) meddling.push_back(next().edit_child(child));
    meddling.push_back(next().disown_child(child));
  }
  std::vector<Script> editing;
  for (std::size_t index = 0; index < sample.edits.size(); ++index) {
    const Edit& edit = sample.edits[index];
    editing.push_back(next().patch(edit.patch).patch(edit.undo));
    if (index >= basic_edits) editing.push_back(next().patch(edit.patch));
    if (index >= 2 * basic_edits) continue;
    meddling.push_back(next().remove().create(&edit));
    meddling.push_back(next().hold().remove().patch(edit.patch).release());
  }
  std::ranges::move(scripts, std::back_inserter(meddling));
  scripts.clear();
  for (std::size_t index = 0; index < std::max(editing.size(), 2 * meddling.size()); ++index) {
    if (index < editing.size()) scripts.push_back(editing[index]);
    if (index % 2 == 1 && index / 2 < meddling.size()) scripts.push_back(meddling[index / 2]);
  }
  return scripts;
}

/// The first edits are the most ordinary.
const Edit& draw_edit(const Sample& sample, sim::Random& random) {
  return sample.edits[random.below(random.between(1, sample.edits.size()))];
}

/// One thing that a user might do to a sample that exists. It exists afterwards too, unless the
/// function returns false.
bool draw_action(Script& script, const Sample& sample, sim::Random& random) {
  for (;;) {
    const std::size_t sort = random.below(20);
    if (sort < 7 && !sample.edits.empty()) {
      const Edit& edit = draw_edit(sample, random);
      script.patch(edit.patch);
      if (sort < 2) script.patch(edit.undo);
    } else if (sort >= 7 && sort < 12) {
      script.remove(random.pick(policies));
      return false;
    } else if (sort >= 12 && sort < 15 && !sample.pods.empty()) {
      script.set_pod(random.pick(sample.pods), random.pick(pod_states));
    } else if (sort == 15 && !sample.pods.empty()) {
      script.delete_pod(random.pick(sample.pods));
    } else if (sort >= 16 && sort < 19 && !sample.children.empty()) {
      const Child& child = random.pick(sample.children);
      if (sort == 18 && !child.drift.is_null()) {
        script.edit_child(child);
      } else {
        script.delete_child(child);
      }
    } else if (sort == 19 && !sample.edits.empty()) {
      script.hold().remove().patch(draw_edit(sample, random).patch).release();
      return false;
    } else {
      continue;
    }
    return true;
  }
}

}  // namespace

SampleUsers::SampleUsers(const sim::WorldType& world, Value setup, std::vector<Sample> samples,
                         fuzz::SearchFilter filter)
    : world_(world),
      setup_(std::move(setup)),
      samples_(std::move(samples)),
      filter_(std::move(filter)),
      lists_{{List::basics, interleaved(basics_of)}, {List::details, interleaved(details_of)}} {}

Plan SampleUsers::plan_of(const Script& script) const {
  Plan plan{setup_};
  for (const Step& step : script.steps()) {
    // A search with samples cannot do without creating them.
    if (step.verb != nullptr && (step.verb->name == "apply" || filter_.allows(*step.verb))) {
      plan.steps.push_back(step);
    } else if (!plan.steps.empty() && !is_request(plan.steps.back())) {
      plan.steps.pop_back();
    }
  }
  return plan;
}

std::vector<Script> SampleUsers::interleaved(
    std::vector<Script> (*scripts_of)(const Script&, const Sample&)) const {
  std::multimap<std::size_t, Script> by_turn;
  for (const Sample& sample : samples_) {
    std::size_t turn = 0;
    for (Script& script : scripts_of(Script(world_, sample).prepare().create(), sample))
      by_turn.emplace(turn++, std::move(script));
  }
  std::vector<Script> scripts;
  for (auto& [turn, script] : by_turn) scripts.push_back(std::move(script));
  return scripts;
}

Plan SampleUsers::draw_workload(sim::Random& random) const {
  constexpr std::size_t most_actions = 4;
  const Sample& sample = random.pick(samples_);
  Script script(world_, sample);
  const auto create = [&] {
    script.create(!sample.edits.empty() && random.percent(40) ? &draw_edit(sample, random)
                                                              : nullptr);
  };
  // Users do not always make first what a sample needs.
  const bool prepares_late = random.percent(15);
  if (!prepares_late) script.prepare();
  create();
  if (prepares_late) script.prepare();
  if (sample.is_namespaced && random.percent(15)) {
    script.move_to(other_namespace).prepare();
    create();
  }
  bool exists = true;
  for (std::size_t left = random.between(1, most_actions); left > 0; --left) {
    if (!exists) create();
    exists = !exists || draw_action(script, sample, random);
  }
  return plan_of(script);
}

std::vector<Step> SampleUsers::racer(const Plan& plan, std::size_t index, const Call& /*call*/,
                                     sim::Random& random) const {
  const auto is_created = [&](const Sample& sample) {
    return std::any_of(
        plan.steps.begin(), plan.steps.begin() + static_cast<std::ptrdiff_t>(index) + 1,
        [&](const Step& step) {
          const std::vector<sim::Field>& objects = step.args["objects"].fields();
          return objects.size() == 1 &&
                 objects.front().value["kind"] == Value(sample.manifest.value("kind", "")) &&
                 objects.front().value["metadata"]["name"] ==
                     Value(sample.manifest["metadata"].value("name", ""));
        });
  };
  std::vector<const Sample*> in_use;
  for (const Sample& sample : samples_) {
    if (is_created(sample)) in_use.push_back(&sample);
  }
  if (in_use.empty()) return {};
  const Sample& sample = *random.pick(in_use);
  Script script(world_, sample);
  const bool is_being_deleted =
      plan.steps[index].verb->name == "delete" &&
      plan.steps[index].args["kind"] == Value(sample.manifest.value("kind", ""));
  if (is_being_deleted && !sample.edits.empty() && random.percent(50)) {
    script.patch(draw_edit(sample, random).patch);
  } else if (is_being_deleted || (!draw_action(script, sample, random) && random.percent(50))) {
    script.create();
  }
  std::vector<Step> requests = plan_of(script).steps;
  std::erase_if(requests, std::not_fn(is_request));
  return requests;
}

}  // namespace stalemate::aimed
