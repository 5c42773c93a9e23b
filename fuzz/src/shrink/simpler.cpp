#include "shrink/simpler.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace stalemate::fuzz {
namespace {

using sim::Context;
using sim::Field;
using sim::Param;
using sim::Plan;
using sim::Value;

using Renaming = std::pair<std::string, std::string>;

const Param& declaration_of(const Field& field, const Param& param, const Context& context) {
  if (param.type == Value::Type::list || param.is_map) return param.fields.front();
  const std::vector<Param>& fields = param.fields_in ? param.fields_in(context) : param.fields;
  static const Param field_path = sim::param::document("", "");
  const auto declared = std::ranges::find(fields, field.key, &Param::name);
  return declared != fields.end() ? *declared : field_path;
}

/// The values that come before this one in its pool; all of them, if it is not there.
std::vector<Value> earlier_in_pool(const Value& value, const Param& param, const Context& context) {
  // With an outside program, the names are its user's own, and each trial is dear.
  if (context.world.run_with_program) return {};
  std::vector<Value> pool = pool_of(param, context);
  pool.erase(std::ranges::find(pool, value), pool.end());
  return pool;
}

/// Round times only. One second reads best, so nothing is shortened to less than that.
std::vector<Value> shorter_times(Duration time) {
  std::vector<Value> times;
  for (const Duration round : {1s, 2s, 3s, 5s, 10s, 20s, 30s, 60s, 300s}) {
    if (round < time) times.emplace_back(round);
  }
  return times;
}

std::vector<Value> smaller_numbers(std::int64_t number, const Param& param) {
  const std::set<std::int64_t> nearer{1, 2, number / 2, number - 1};
  std::vector<Value> numbers;
  for (const std::int64_t smaller : nearer) {
    if (smaller >= std::max<std::int64_t>(param.least, 1) && smaller < number) {
      numbers.emplace_back(smaller);
    }
  }
  return numbers;
}

/// A fault that names its call tells the program's author where to look.
bool aims_at_program(const Param& key, const Context& context) {
  return context.world.run_with_program &&
         (key.name == "op" || key.name == "kind" || key.name == "times");
}

std::vector<Value> simpler_collections(const Value& value, const Param& param,
                                       const Context& context) {
  std::vector<Value> simpler;
  const std::vector<Field>& fields = value.fields();
  const bool is_record = param.type == Value::Type::record && !param.is_map;
  for (std::size_t index = fields.size(); index-- > 0;) {
    const Param& declared = declaration_of(fields[index], param, context);
    if (is_record &&
        (declared.is_required || declared.is_never_shrunk || aims_at_program(declared, context)))
      continue;
    std::vector<Field>& fewer = simpler.emplace_back(value).fields();
    fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(index));
  }
  const Context inner = is_record ? context.inside(value) : context;
  for (std::size_t index = 0; index < fields.size(); ++index) {
    const Param& declared = declaration_of(fields[index], param, context);
    for (Value& part : simpler_values(fields[index].value, declared, inner)) {
      simpler.emplace_back(value).fields()[index].value = std::move(part);
    }
  }
  return simpler;
}

void collect_renamings(const Value& value, const Param& param, const Context& context,
                       std::set<Renaming>& found) {
  if (param.is_document()) return;
  if (param.type == Value::Type::text) {
    for (const Value& simpler : earlier_in_pool(value, param, context)) {
      found.emplace(value.text(), simpler.text());
    }
  }
  for (const Field& field : value.fields()) {
    collect_renamings(field.value, declaration_of(field, param, context), context.inside(value),
                      found);
  }
}

int rename(Value& value, const Renaming& renaming) {
  if (value.type() == Value::Type::text && value.text() == renaming.first) {
    value = renaming.second;
    return 1;
  }
  int changes = 0;
  for (Field& field : value.fields()) changes += rename(field.value, renaming);
  return changes;
}

}  // namespace

std::vector<Value> simpler_values(const Value& value, const Param& param, const Context& context) {
  if (param.is_never_shrunk) return {};
  switch (param.type) {
    case Value::Type::record:
    case Value::Type::list:
      return simpler_collections(value, param, context);
    case Value::Type::duration:
      return shorter_times(value.duration());
    case Value::Type::integer:
      return smaller_numbers(value.integer(), param);
    default:
      return earlier_in_pool(value, param, context);
  }
}

std::vector<Plan> renamings(const Plan& plan, const sim::WorldType& world) {
  const sim::Layout layout = world.layout_of(plan.world);
  std::set<Renaming> found;
  for (const sim::Step& step : plan.steps) {
    collect_renamings(step.args, step.verb->args, {world, layout, Value()}, found);
  }
  std::vector<Plan> plans;
  for (const Renaming& renaming : found) {
    Plan renamed = plan;
    int changes = 0;
    for (sim::Step& step : renamed.steps) changes += rename(step.args, renaming);
    if (changes > 1) plans.push_back(std::move(renamed));
  }
  return plans;
}

std::vector<Plan> plans_without_a_key(const Plan& plan) {
  std::map<std::string, int> uses;
  for (const sim::Step& step : plan.steps) {
    for (const Field& field : step.args.fields()) ++uses[field.key];
  }
  std::vector<Plan> plans;
  for (const auto& [key, count] : uses) {
    if (count < 2) continue;
    for (sim::Step& step : plans.emplace_back(plan).steps) step.args.erase(key);
  }
  return plans;
}

}  // namespace stalemate::fuzz
