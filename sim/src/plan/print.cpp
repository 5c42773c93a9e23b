#include <fmt/core.h>

#include "plan/yaml.hpp"
#include "stalemate/sim/plan/scenario_file.hpp"
#include "stalemate/sim/world_type.hpp"

namespace stalemate::sim {

std::string to_text(const Value& value) {
  switch (value.type()) {
    case Value::Type::none:
      return "null";
    case Value::Type::text:
      return yaml_scalar(value.text());
    case Value::Type::integer:
      return std::to_string(value.integer());
    case Value::Type::boolean:
      return value.flag() ? "true" : "false";
    case Value::Type::duration:
      return stalemate::to_text(value.duration());
    default:
      break;
  }
  const bool record = value.type() == Value::Type::record;
  std::string text;
  for (const Field& field : value.fields()) {
    if (!text.empty()) text += ", ";
    if (record) text += yaml_scalar(field.key) + ": ";
    text += to_text(field.value);
  }
  return record ? "{" + text + "}" : "[" + text + "]";
}

std::string to_text(const Step& step) {
  const auto& fields = step.args.fields();
  if (fields.empty()) return step.verb->name;
  const bool brief = fields.size() == 1 && fields.front().key == step.verb->shorthand;
  return fmt::format("{}: {}", step.verb->name, to_text(brief ? fields.front().value : step.args));
}

std::string print_scenario(const Scenario& scenario) {
  std::string text = fmt::format("version: {}\n", scenario_version);
  const auto add_text = [&](std::string_view key, const std::string& value) {
    if (!value.empty()) text += fmt::format("{}: {}\n", key, yaml_scalar(value));
  };
  const auto add_names = [&](std::string_view key, const std::vector<std::string>& names) {
    if (names.empty()) return;
    text += fmt::format("{}: {}\n", key, to_text(Value::list({names.begin(), names.end()})));
  };
  add_text("name", scenario.name);
  add_text("about", scenario.about);
  add_text("source", scenario.source);
  text += fmt::format("seed: {}\n", scenario.plan.seed);
  add_names("defects", scenario.defects);
  add_names("catches", scenario.catches);
  add_names("catches-mutants", scenario.catches_mutants);
  add_names("skip", scenario.skip);
  if (scenario.checks.twin) text += "twin: true\n";
  if (scenario.checks.determinism) text += "check-determinism: true\n";

  if (!scenario.plan.world.fields().empty()) text += "world:\n";
  for (const Field& part : scenario.plan.world.fields()) {
    text += fmt::format("  {}: {}\n", yaml_scalar(part.key), to_text(part.value));
  }
  text += scenario.plan.steps.empty() ? "steps: []\n" : "steps:\n";
  for (const Step& step : scenario.plan.steps) text += fmt::format("  - {}\n", to_text(step));
  return text;
}

}  // namespace stalemate::sim
