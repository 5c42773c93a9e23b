#include "observe/features.hpp"

#include <algorithm>

#include "observe/targets.hpp"
#include "stalemate/runtime/hash.hpp"

namespace stalemate::fuzz {
namespace {

std::uint64_t abstract_cell(const sim::Param& column, const sim::Value& cell) {
  switch (cell.type()) {
    case sim::Value::Type::text:
      if (!column.choices.empty()) return hash_text(cell.text());
      return cell.text().empty() ? 0 : 1;
    case sim::Value::Type::integer:
      return std::clamp<std::int64_t>(cell.integer(), 0, 2);
    case sim::Value::Type::boolean:
      return cell.flag() ? 1 : 0;
    default:
      return 0;
  }
}

}  // namespace

void FeatureLog::add(Feature::Sort sort, std::uint64_t key, const Site& site) {
  if (std::exchange(listed_[key % listed_.size()], key) != key)
    features_.push_back({sort, key, site});
}

void FeatureLog::add_cause(std::uint64_t cause) {
  if (std::ranges::count(causes_, cause) == 0) causes_.push_back(cause);
}

void FeatureLog::on_probe(const Probe& probe, const Site& site) {
  const std::uint64_t key = hash_text(probe.name);
  add(Feature::Sort::probe, key, site);
  for (const std::uint64_t cause : causes_) add(Feature::Sort::pair, mix(cause, key), site);
  add_cause(key);
}

void FeatureLog::on_request(const sim::Step& step, const Site& site) {
  const std::uint64_t verb = hash_text(step.verb->name);
  add_cause(verb);
  auto key = step.verb->args.fields.begin();
  // A step has its keys in the declared order.
  for (const sim::Field& given : step.args.fields()) {
    key = std::ranges::find(key, step.verb->args.fields.end(), given.key, &sim::Param::name);
    if (key == step.verb->args.fields.end()) return;
    if (key->how_often != sim::Drawn::rarely || is_timing(*key)) continue;
    const std::uint64_t setting = mix(mix(verb, key->name), abstract_cell(*key, given.value));
    add(Feature::Sort::state, setting, site);
    add_cause(setting);
  }
}

void FeatureLog::on_strike(const sim::Strike& strike, const Site& site) {
  const std::uint64_t fault = hash_text(strike.verb);
  const std::uint64_t met =
      strike.request != nullptr ? strike.request->operation_hash() : last_write_;
  add(Feature::Sort::pair, mix(fault, met), site);
  add_cause(fault);
}

void FeatureLog::on_call(const Message& call, bool writes, const Site& site) {
  const auto caller = static_cast<std::size_t>(site.process);
  if (caller >= last_calls_.size()) last_calls_.resize(caller + 1);
  const std::uint64_t key = call.operation_hash();
  add(Feature::Sort::pair, mix(std::exchange(last_calls_[caller], key), key), site);
  if (writes) last_write_ = key;
}

void FeatureLog::on_row(const sim::Table& table, const sim::Table::Row& row, const Site& site) {
  std::uint64_t key = hash_text(table.name);
  for (std::size_t column = 0; column < std::min(row.size(), table.columns.size()); ++column)
    key = mix(key, abstract_cell(table.columns[column], row[column]));
  add(Feature::Sort::state, key, site);
}

}  // namespace stalemate::fuzz
