#include "samples/trial.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "stalemate/records/objects.hpp"
#include "stalemate/sim/plan/json_values.hpp"
#include "stalemate/sim/runner/wire.hpp"
#include "stalemate/sim/stage.hpp"

namespace stalemate::aimed {

STALEMATE_WIRE(Child, kind, ns, name, drift)
STALEMATE_WIRE(Trial, acts, reads_its_kind, children, pods, reaction_time, account)

namespace {

constexpr Duration time_for_companions = 20s;
/// What begins later than this is too slow to aim a search at.
constexpr Duration longest_reaction_time = 70s;
constexpr std::size_t most_calls_named = 12;
constexpr std::size_t most_lines_quoted = 20;

bool is_generated(const core::Object& object) {
  const std::size_t dash = object.name().rfind('-');
  constexpr std::size_t random_letters = 5;
  return object.remainder.text().find(R"("generateName")") != std::string_view::npos &&
         dash != std::string::npos && object.name().size() > dash + random_letters;
}

Json drift_of(const core::Object& object) {
  const std::string_view kind = object.key.kind;
  if (kind == "Deployment" || kind == "StatefulSet" || kind == "ReplicaSet")
    return {{"spec", {{"replicas", 0}}}};
  if (kind == "Service") return {{"spec", {{"selector", {{"edited", "by-hand"}}}}}};
  if (kind != core::config_map_kind || object.spec.as<core::ConfigMapData>().data.empty())
    return nullptr;
  return {
      {"data", {{object.spec.as<core::ConfigMapData>().data.begin()->first, "edited by hand"}}}};
}

/// Listens to one run, from the moment at which the sample is created.
class Listener {
 public:
  explicit Listener(std::string kind) : kind_(std::move(kind)) {}

  void attach(sim::Stage& stage) {
    stage_ = &stage;
    stage.simulation().feed().on_any_change(std::bind_front(&Listener::on_change, this));
    stage.simulation().feed().on_call([this](const sim::SentCall& call) {
      const Subject& subject = call.request.subject();
      if (call.from != stage_->layout().program() || subject.kind.empty()) return;
      calls_.insert(fmt::format("{} {}", subject.op, subject.kind));
      if (subject.kind.substr(0, subject.kind.find('.')) == kind_) trial_.reads_its_kind = true;
    });
  }
  void begin() { began_ = stage_->simulation().now(); }
  void end() { is_over_ = true; }

  Trial finish() {
    for (const auto& [key, made] : made_) note_object(*made.object, made.by_program);
    std::vector<std::string> calls(calls_.begin(), calls_.end());
    if (calls.size() > most_calls_named) {
      calls.resize(most_calls_named);
      calls.push_back(fmt::format("and {} more", calls_.size() - most_calls_named));
    }
    trial_.account = calls.empty() ? "it asked for no object"
                                   : fmt::format("it asked to {}", fmt::join(calls, ", "));
    return trial_;
  }

 private:
  struct Made {
    core::ObjectPtr object;
    bool by_program = false;
  };

  void on_change(const Change& change) {
    if (is_over_ || !change.type->source_table.empty() || stage_->conditions().is_heartbeat(change))
      return;
    const bool by_program = change.writer.process == stage_->layout().program();
    const std::string key = change.type->key_text(change.latest());
    const Duration elapsed = stage_->simulation().now() - began_.value_or(Instant());
    // What it was changing before the sample came, it might go on changing without one.
    if (by_program && !began_ && elapsed > time_for_companions / 2) busy_with_.insert(key);
    if (!began_ || elapsed > longest_reaction_time) return;
    if (by_program && !busy_with_.contains(key)) {
      trial_.acts = true;
      if (sorts_.insert(key.substr(0, key.find(' '))).second) trial_.reaction_time = elapsed;
    }
    if (change.type != &record_type<core::StoredObject>) return;
    const core::ObjectPtr& object = static_cast<const core::StoredObject*>(change.latest())->object;
    if (change.before == nullptr) made_[key].by_program = by_program;
    if (made_.contains(key)) made_[key].object = object;
    if (change.after == nullptr) made_.erase(key);
  }

  /// Pods come and go, so a step names the workload above them if it can.
  std::string handle_of_pod(const core::Object& pod) const {
    const core::OwnerReference* owner = pod.controller();
    if (!is_generated(pod) || owner == nullptr) return is_generated(pod) ? "" : pod.name();
    const auto between = made_.find(core::ObjectKey{owner->kind, {pod.ns(), owner->name}}.text());
    const bool has_hashed_name = owner->kind == "ReplicaSet" || owner->kind == "Job";
    const core::OwnerReference* above =
        between != made_.end() ? between->second.object->controller() : nullptr;
    return has_hashed_name && above != nullptr ? above->name : owner->name;
  }

  void note_object(const core::Object& object, bool by_program) {
    const auto add = [&](std::vector<Child>& list, const std::string& name) {
      const auto is_same = [&](const Child& one) {
        return one.kind == object.key.kind && one.name == name;
      };
      if (!name.empty() && std::ranges::none_of(list, is_same))
        list.push_back({std::string(object.key.kind), object.ns(), name, drift_of(object)});
    };
    if (object.key.kind == "Pod") {
      add(trial_.pods, handle_of_pod(object));
    } else if (by_program && object.key.kind != "PersistentVolumeClaim") {
      // Our kubelet would start a pod whose claim a user has deleted, and no real one would.
      add(trial_.children, is_generated(object)
                               ? object.name().substr(0, object.name().rfind('-') + 1) + "*"
                               : object.name());
    }
  }

  std::string kind_;
  sim::Stage* stage_ = nullptr;
  std::optional<Instant> began_;
  bool is_over_ = false;
  std::set<std::string> calls_;
  std::set<std::string> busy_with_;
  std::set<std::string> sorts_;
  std::map<std::string, Made> made_;
  Trial trial_;
};

std::string last_output(const sim::Trace& trace) {
  if (trace.output.empty()) return ", and it printed nothing";
  std::string text = ", and its last output was:";
  for (const sim::OutputLine& line :
       std::span(trace.output).last(std::min(trace.output.size(), most_lines_quoted)))
    text += "\n    " + line.text;
  return text;
}

}  // namespace

Trial try_out(sim::Runner& runner, const Value& setup, const Sample& sample) {
  const sim::WorldType& world = runner.world();
  Plan plan{setup};
  if (!sample.companions.empty())
    plan.steps.push_back(step_of(world, "apply", {{"objects", Value::list(sample.companions)}}));
  plan.steps.push_back(wait_of(world, time_for_companions));
  plan.steps.push_back(
      step_of(world, "apply", {{"objects", Value::list({sim::value_of(sample.manifest)})}}));

  Listener listener(sample.manifest.value("kind", ""));
  sim::Trace trace;
  sim::RunOptions options = unchecked(world);
  // A breakdown is then told apart from a program that cannot run here at all.
  std::erase(options.skipped_invariants, "keeps-running");
  std::erase(options.skipped_invariants, "goes-quiet");
  options.trace = &trace;
  options.on_built = [&](sim::Stage& stage) { listener.attach(stage); };
  options.on_step = [&](std::size_t step) {
    if (step + 1 == plan.steps.size()) listener.begin();
  };
  options.on_passed = [&](sim::Stage& /*stage*/) { listener.end(); };
  const sim::RunResult result =
      runner.run(conform(plan, world), options, [&] { return sim::to_wire(listener.finish()); });
  if (!result.inconclusive.empty()) {
    throw std::runtime_error(
        fmt::format("with the sample {} {} and no fault, {}", sample.manifest.value("kind", ""),
                    sample.manifest["metadata"].value("name", ""), result.inconclusive));
  }
  auto trial = sim::from_wire<Trial>(result.collected);
  trial.acts = trial.acts || !result.violations.empty();
  trial.account += last_output(trace);
  return trial;
}

}  // namespace stalemate::aimed
