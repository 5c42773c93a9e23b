#include "observe/targets.hpp"

#include <algorithm>
#include <optional>

namespace stalemate::fuzz {
namespace {

/// Empty unless the table has all the names that the verb requires, of which there must be one.
std::optional<TargetTables::Binding> bind(const sim::Verb& verb, const sim::WorldType& world,
                                          std::size_t table) {
  const std::vector<sim::Param>& columns = world.tables[table].columns;
  TargetTables::Binding binding{table};
  bool requires_any = false;
  for (const sim::Param& key : verb.args.fields) {
    // A verb that names its table may pick a row by what the row is set to.
    if (!is_name(key) && !(key.is_setting && key.is_required && !verb.targets.table.empty()))
      continue;
    std::string_view name = key.name;
    for (const auto& [renamed, column] : verb.targets.columns) {
      if (renamed == key.name) name = column;
    }
    const auto column = std::ranges::find(columns, name, &sim::Param::name);
    if (column != columns.end()) {
      binding.columns.emplace_back(&key, column - columns.begin());
      requires_any = requires_any || key.is_required;
    } else if (key.is_required && verb.targets.table.empty()) {
      return std::nullopt;
    }
  }
  return requires_any ? std::optional(binding) : std::nullopt;
}

}  // namespace

TargetTables::TargetTables(const sim::WorldType& world) {
  for (const sim::Verb& verb : world.verbs) {
    if (verb.kind != sim::Verb::Kind::request || verb.opens || verb.weight == 0) continue;
    for (std::size_t index = 0; index < world.tables.size(); ++index) {
      const sim::Table& table = world.tables[index];
      const bool may_be_meant = verb.targets.table.empty() ? table.twin != sim::TwinRole::ignored
                                                           : table.name == verb.targets.table;
      if (const auto binding = may_be_meant ? bind(verb, world, index) : std::nullopt)
        bindings_.emplace(&verb, *binding);
    }
  }
}

const TargetTables::Binding* TargetTables::of(const sim::Verb& verb) const {
  const auto found = bindings_.find(&verb);
  return found == bindings_.end() ? nullptr : &found->second;
}

}  // namespace stalemate::fuzz
