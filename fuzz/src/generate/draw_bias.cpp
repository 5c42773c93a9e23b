#include "generate/draw_bias.hpp"

#include <algorithm>
#include <array>

#include "observe/targets.hpp"
#include "stalemate/sim/world_type.hpp"

namespace stalemate::fuzz {
namespace {

using sim::Context;
using sim::Drawn;
using sim::Param;
using sim::Random;
using sim::Value;

// Each run takes one entry, a percentage, for each key. The extremes matter most: some bugs need a
// key in every step, and some need it in none.
constexpr std::array<std::size_t, 5> rates_sometimes{0, 30, 50, 80, 100};
constexpr std::array<std::size_t, 8> rates_rarely{0, 0, 0, 0, 0, 20, 50, 100};
/// For the keys that say when a step starts or ends. With many of those, few steps would.
constexpr std::array<std::size_t, 8> rates_of_rare_timing{0, 0, 0, 0, 0, 0, 15, 40};
/// A rare flag or choice is given for the sake of what it turns on, and its first value is the
/// default.
constexpr std::size_t percent_without_first_value = 65;
/// The chance of stopping at each value, going down the run's ranking. Zero means even draws.
constexpr std::array<std::size_t, 5> skews_of_names{0, 60, 80, 90, 100};
constexpr std::array<std::size_t, 4> skews_of_settings{0, 0, 60, 90};

constexpr std::size_t percent_following_model = 85;

template <class Table>
std::size_t entry_for(std::uint64_t key, const Table& table) {
  return table[key % table.size()];
}

const Value* first_name_from(const std::vector<Value>& pool, const Value& within) {
  if (std::ranges::count(pool, within) > 0) return &within;
  for (const sim::Field& part : within.fields()) {
    if (const Value* name = first_name_from(pool, part.value)) return name;
  }
  return nullptr;
}

/// What `model` says for a name: its value for the same key, which is not given if both leave it to
/// one default. A name that must be given may come from anywhere in the model. Null if it says
/// nothing.
const Value* precedent_for(const Param& field, const sim::Step& model, const Context& context) {
  if (!is_name(field) || field.how_often == Drawn::never) return nullptr;
  const Value& same_key = model.args[field.name];
  if (same_key.given()) return first_name_from(pool_of(field, context), same_key);
  const std::vector<Param>& declared = model.verb->args.fields;
  const auto namesake = std::ranges::find(declared, field.name, &Param::name);
  if (namesake == declared.end())
    return field.is_required ? first_name_from(pool_of(field, context), model.args) : nullptr;
  return field.fallback.given() && namesake->fallback == field.fallback ? &same_key : nullptr;
}

}  // namespace

std::uint64_t fold(std::uint64_t key, const Value& value) {
  switch (value.type()) {
    case Value::Type::text:
      return mix(key, value.text());
    case Value::Type::integer:
      return mix(key, static_cast<std::uint64_t>(value.integer()));
    case Value::Type::boolean:
      return mix(key, value.flag() ? 1 : 0);
    case Value::Type::duration:
      return mix(key, static_cast<std::uint64_t>(value.duration().count()));
    default:
      return mix(key, sim::to_text(value));
  }
}

Value DrawBias::draw(const Param& param, const Context& context, Random& random,
                     const sim::Step* model) const {
  // Nothing declares what a map's keys could be.
  if (param.is_map) return param.is_required ? Value::record() : Value();
  if (param.type == Value::Type::record) return draw_record(param, context, random, model);
  if (param.type == Value::Type::list) return draw_list(param, context, random);
  return param.domain ? pick(param, pool_of(param, context), random)
                      : pick(param, param.values, random);
}

bool DrawBias::gives(const Param& field, const Context& context, Random& random) const {
  if (field.is_required) return true;
  if (field.is_implied_when_alone && field.domain) return field.domain->names(context).size() != 1;
  if (field.how_often == Drawn::never) return false;
  if (field.how_often == Drawn::always) return true;
  const std::uint64_t key = mix(rate_seed_, field.name);
  if (field.how_often == Drawn::rarely)
    return random.percent(entry_for(key, is_timing(field) ? rates_of_rare_timing : rates_rarely));
  return random.percent(entry_for(key, rates_sometimes) / (is_timing(field) ? 2 : 1));
}

Value DrawBias::draw_record(const Param& param, const Context& context, Random& random,
                            const sim::Step* model) const {
  Value record = Value::record();
  const Context inner = context.inside(record);
  for (const Param& field : param.fields_in ? param.fields_in(context) : param.fields) {
    const bool follows = model != nullptr && random.percent(percent_following_model);
    if (const Value* precedent = follows ? precedent_for(field, *model, inner) : nullptr) {
      if (precedent->given()) record.set(field.name, *precedent);
    } else if (gives(field, inner, random)) {
      Value value = draw(field, inner, random);
      if (value.given()) record.set(field.name, std::move(value));
    }
  }
  return record;
}

Value DrawBias::draw_list(const Param& param, const Context& context, Random& random) const {
  const Value drawn = pick(param, param.values, random);
  const auto spare = static_cast<std::int64_t>(random.below(3));
  const std::int64_t length =
      drawn.given() ? drawn.integer() : std::min(param.least + spare, param.most);
  Value list = Value::list();
  // Equal items are seldom meant, so each place in the list has a bias of its own.
  for (std::int64_t tries = 4 * length; tries > 0 && std::ssize(list.fields()) < length; --tries) {
    const DrawBias bias(seed_ + list.fields().size());
    Value item = bias.draw(param.fields.front(), context, random);
    if (item.given() && std::ranges::count(list.fields(), item, &sim::Field::value) == 0) {
      list.append(std::move(item));
    }
  }
  return list;
}

Value DrawBias::pick(const Param& param, std::span<const Value> pool, Random& random) const {
  if (pool.empty()) return {};
  const std::uint64_t own_key = mix(pool_seed_, param.name);
  const bool is_switch = param.type == Value::Type::boolean || !param.choices.empty();
  if (is_switch && param.how_often == Drawn::rarely && pool.size() > 1 &&
      mix(own_key, "on") % 100 < percent_without_first_value) {
    pool = pool.subspan(1);
  }
  const std::size_t skew =
      is_name(param) ? entry_for(own_key, skews_of_names) : entry_for(own_key, skews_of_settings);
  if (skew == 0) return pool[random.below(pool.size())];

  // A name has one rank under every key. A setting has one for each declaration.
  const std::uint64_t rank_key = is_name(param) ? seed_ : mix(own_key, param.doc);
  std::vector<std::pair<std::uint64_t, std::size_t>> ranking;
  ranking.reserve(pool.size());
  for (const Value& value : pool) ranking.emplace_back(fold(rank_key, value), ranking.size());
  std::ranges::sort(ranking);
  std::size_t place = 0;
  while (!random.percent(skew)) ++place;
  return pool[ranking[place % pool.size()].second];
}

}  // namespace stalemate::fuzz
