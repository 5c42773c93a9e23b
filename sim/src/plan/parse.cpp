#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "plan/find_mistakes.hpp"
#include "plan/yaml.hpp"
#include "stalemate/sim/plan/manifest_files.hpp"
#include "stalemate/sim/plan/scenario_file.hpp"
#include "stalemate/sim/run.hpp"
#include "stalemate/sim/world_type.hpp"

namespace stalemate::sim {
namespace {

constexpr std::size_t most_steps = 100'000;

Step step_from(const Value& entry, const WorldType& world) {
  const bool bare = entry.type() == Value::Type::text;
  if (!bare && (entry.type() != Value::Type::record || entry.fields().size() != 1)) {
    const bool several = entry.type() == Value::Type::record && entry.fields().size() > 1;
    throw InputError(
        several ? fmt::format("a step has one verb; indent '{}' under it", entry.fields()[1].key)
                : "a step is a verb, or a verb with its keys",
        several ? entry.fields()[1].key_position : entry.position());
  }
  const std::string& name = bare ? entry.text() : entry.fields().front().key;
  const Position position = bare ? entry.position() : entry.fields().front().key_position;
  const Verb* verb = world.find_verb(name);
  if (verb == nullptr) throw unknown_name("verb", name, names_in(world.verbs), position);

  Value args = bare ? Value() : entry.fields().front().value;
  if (args.type() == Value::Type::text && !verb->shorthand.empty()) {
    args = Value::record({{verb->shorthand, args}});
  }
  args.set_position(position);
  return {verb, std::move(args)};
}

/// A file of another sort would get only a confusing guess at its first key.
void check_is_scenario(const Value& document) {
  if (document.type() != Value::Type::record) {
    throw InputError("a scenario is keys and values, with 'version' and 'steps' among them",
                     document.position());
  }
  if (std::ranges::count(document.fields(), "steps", &Field::key) > 0) return;
  if (document["apiVersion"].given() && document["kind"].type() == Value::Type::text) {
    throw InputError(fmt::format("this is a Kubernetes manifest of the kind {}, not a scenario; a "
                                 "scenario can use it in an 'apply' step",
                                 document["kind"].text().substr(0, 100)),
                     document.position());
  }
  const std::vector<Param> keys = scenario_keys();
  const auto is_foreign = [&](const Field& field) {
    return std::ranges::count(keys, field.key, &Param::name) == 0;
  };
  // One such key may be a misspelling of 'steps'.
  if (std::ranges::count_if(document.fields(), is_foreign) < 2) return;
  throw InputError(fmt::format("this is not a scenario: it has no 'steps', but '{}' and other keys "
                               "that a scenario lacks",
                               std::ranges::find_if(document.fields(), is_foreign)->key),
                   document.position());
}

Value scenario_document(std::string_view text) {
  std::vector<Value> documents = parse_yaml(text);
  if (documents.empty()) throw InputError("the file is empty");
  check_is_scenario(documents.front());
  if (documents.size() > 1) {
    throw InputError("a second document starts here; a file holds one scenario",
                     documents[1].position());
  }
  return std::move(documents.front());
}

void check_version(const Value& document) {
  const Value& version = document["version"];
  if (!version.given()) return;
  const std::string known = std::to_string(scenario_version);
  if (version != Value(known) && version != Value(known + ".0")) {
    throw InputError(fmt::format("this build reads version {} of the format, not {}",
                                 scenario_version, to_text(version)),
                     version.position());
  }
}

/// Seeds use all 64 bits, which a Value's integer cannot hold.
std::uint64_t seed_from(const Value& value) {
  if (!value.given()) return Plan().seed;
  std::uint64_t seed = 0;
  const char* end = value.text().data() + value.text().size();
  const auto [stop, error] = std::from_chars(value.text().data(), end, seed);
  if (error != std::errc() || stop != end) {
    throw InputError("'seed' takes a whole number, from 0 to 2^64 - 1", value.position());
  }
  return seed;
}

/// A layout knows nothing of files, so its refusal is placed at the set-up.
Layout layout_at(const Value& setup, const WorldType& world) {
  try {
    return world.layout_of(setup);
  } catch (const InputError& error) {
    throw InputError(error.what(), setup.position());
  }
}

/// Reads every key but `world` and `steps`, which need a layout.
Scenario heading_from(const Value& document, const WorldType& world, InputErrors& mistakes) {
  const Param heading = param::record("scenario", "", scenario_keys());
  Value given = Value::record();
  for (const Field& field : document.fields()) {
    // The last two are the user's own: a place for anchors, and an editor's pointer to the schema.
    const bool elsewhere = field.key == "world" || field.key == "steps" ||
                           field.key.starts_with("x-") || field.key == "$schema";
    // Each of the others may be left out, so one with nothing after it is.
    const bool blank =
        !field.value.given() && std::ranges::count(heading.fields, field.key, &Param::name) > 0;
    if (!elsewhere && !blank) given.fields().push_back(field);
  }
  given.set_position(document.position());
  const Value keys =
      conform_or_note(given, heading, {world, Layout(), Value()}, mistakes).value_or(Value());
  if (!given["version"].given() && !misspells(given, heading.fields, "version"))
    mistakes.add(InputError("a scenario needs 'version: 1'", document.position()));

  Scenario scenario{keys["name"].text(), keys["about"].text(), keys["source"].text()};
  for (const Field& item : keys["defects"].fields()) scenario.defects.push_back(item.value.text());
  for (const Field& item : keys["catches"].fields()) scenario.catches.push_back(item.value.text());
  for (const Field& item : keys["skip"].fields()) scenario.skip.push_back(item.value.text());
  for (const Field& item : keys["catches-mutants"].fields())
    scenario.catches_mutants.push_back(item.value.text());
  scenario.checks = {keys["twin"].flag(), keys["check-determinism"].flag()};
  if (given["seed"].type() == Value::Type::text)
    mistakes.attempt([&] { scenario.plan.seed = seed_from(given["seed"]); });
  return scenario;
}

/// Whether this entry, once it is repaired, may add to the set-up, as `apply` adds a kind.
bool may_extend_setup(const Value& entry, const WorldType& world) {
  const std::vector<std::string> verbs = names_in(world.verbs);
  return entry.type() == Value::Type::record &&
         std::ranges::any_of(entry.fields(), [&](const Field& field) {
           const std::string* meant = misspelt_name(field.key, verbs);
           return meant != nullptr && world.find_verb(*meant)->extend_setup;
         });
}

/// Leaves out each entry that is no step. Returns false if the set-up may then lack something.
bool read_steps(const Value& document, const WorldType& world, Plan& plan, InputErrors& mistakes) {
  const Value& steps = document["steps"];
  if (steps.type() != Value::Type::list) {
    if (!misspells(document, scenario_keys(), "steps")) {
      mistakes.add(InputError("a scenario needs a list of 'steps'",
                              steps.position().line != 0 ? steps.position() : document.position()));
    }
    return true;
  }
  if (steps.fields().size() > most_steps) {
    throw InputError(fmt::format("more than {} steps", most_steps),
                     steps.fields()[most_steps].value.position());
  }
  bool is_whole = true;
  for (const Field& entry : steps.fields()) {
    if (mistakes.full()) break;
    if (mistakes.attempt([&] { plan.steps.push_back(step_from(entry.value, world)); })) continue;
    is_whole = is_whole && !may_extend_setup(entry.value, world);
  }
  return is_whole;
}

void check_has_feature(const Step& step, const Layout& layout) {
  if (layout.has_feature(step.verb->needs)) return;
  throw InputError(fmt::format("'{}' needs a world with {}", step.verb->name, step.verb->needs),
                   step.args.position());
}

/// As conform(), but it notes every mistake. Unless the set-up is whole and right, nothing is known
/// of the names in the world, and only the form of each step is checked.
Plan conform_plan_or_note(const Plan& plan, const WorldType& world, bool setup_is_whole,
                          InputErrors& mistakes) {
  const Value nothing;
  const Layout no_layout;
  Plan checked{.seed = plan.seed};
  std::optional<Layout> layout;
  if (auto setup =
          conform_or_note(plan.world, world.setup, {world, no_layout, nothing}, mistakes)) {
    checked.world = std::move(*setup);
    if (setup_is_whole) mistakes.attempt([&] { layout = layout_at(checked.world, world); });
  }
  for (const Step& step : plan.steps) {
    if (mistakes.full()) break;
    if (!layout || !mistakes.attempt([&] { check_has_feature(step, *layout); })) {
      note_mistakes_of_form(step.args, step.verb->args, world, mistakes);
    } else if (auto args = conform_or_note(step.args, step.verb->args, {world, *layout, nothing},
                                           mistakes)) {
      checked.steps.push_back({step.verb, std::move(*args)});
    }
  }
  return checked;
}

/// Throws InputError, with the earlier mistakes and the plan's own, if there are any.
Plan complete_or_refuse(Plan plan, const WorldType& world, ManifestReader& files,
                        bool setup_is_whole, InputErrors mistakes) {
  for (const auto& read_files : world.read_files) {
    if (!mistakes.attempt([&] { read_files(plan, files, world); })) setup_is_whole = false;
  }
  for (const Step& step : plan.steps) {
    if (step.verb->extend_setup)
      mistakes.attempt([&] { step.verb->extend_setup(step.args, plan.world); });
  }
  Plan checked = conform_plan_or_note(plan, world, setup_is_whole, mistakes);
  mistakes.throw_if_any();
  return checked;
}

/// A finding holds its manifests in place, and is of no use unless it opens again.
void check_can_be_saved(const Scenario& scenario) try {
  parse_yaml(print_scenario(scenario));
} catch (const InputError& error) {
  throw InputError(
      fmt::format("with its manifests in place, it would be past a limit: {}", error.what()));
}

}  // namespace

std::vector<Param> scenario_keys() {
  const Domain defects{"defect", [](const Context& in) { return names_in(in.world.defects); }};
  const Domain invariants{"invariant", [](const Context& in) {
                            std::vector<std::string> names = names_in(in.world.invariants);
                            names.emplace_back(built_in_invariants);
                            return names;
                          }};
  return {param::text("version", "The version of the format."),
          param::text("name", "The default is the file's stem."),
          param::text("about", "What the scenario shows."),
          param::text("source", "Where it comes from."),
          param::text("seed", "It decides link delays, jitter and UIDs. The default is 1."),
          param::list("defects", "Defects to switch on.", param::reference("defects", "", defects)),
          param::list("catches", "Defects that it guards against.",
                      param::reference("catches", "", defects)),
          param::list("catches-mutants", "Patches that it guards against.",
                      param::text("catches-mutants", "")),
          param::list("skip", "Invariants not to check.", param::reference("skip", "", invariants)),
          param::flag("twin", "Compare the state at rest with a fault-free run's."),
          param::flag("check-determinism", "Repeat the run, and compare the events."),
          param::text("world", "What runs."),
          param::text("steps", "Requests, faults, waits and expectations, in order.")};
}

Plan conform(const Plan& plan, const WorldType& world) {
  const Value nothing;
  Plan checked{conform(plan.world, world.setup, {world, Layout(), nothing}), plan.seed};
  const Layout layout = layout_at(checked.world, world);
  for (const Step& step : plan.steps) {
    check_has_feature(step, layout);
    checked.steps.push_back(
        {step.verb, conform(step.args, step.verb->args, {world, layout, nothing})});
  }
  return checked;
}

Plan complete(Plan plan, const WorldType& world, ManifestReader& files) {
  return complete_or_refuse(std::move(plan), world, files, true, {});
}

Scenario parse_scenario(std::string_view text, const WorldType& world,
                        const std::optional<std::filesystem::path>& folder) {
  Value document = scenario_document(text);
  // The version comes first, since a newer format may have keys that this build lacks.
  check_version(document);
  InputErrors mistakes;
  Scenario scenario = heading_from(document, world, mistakes);
  const bool setup_is_whole = read_steps(document, world, scenario.plan, mistakes) &&
                              (mistakes.empty() || !misspells(document, scenario_keys(), "world"));
  const auto setup = std::ranges::find(document.fields(), "world", &Field::key);
  if (setup != document.fields().end()) scenario.plan.world = std::move(setup->value);
  ManifestReader files(folder);
  scenario.plan = complete_or_refuse(std::move(scenario.plan), world, files, setup_is_whole,
                                     std::move(mistakes));
  if (files.has_read()) check_can_be_saved(scenario);
  return scenario;
}

}  // namespace stalemate::sim
