#include <algorithm>
#include <set>
#include <stdexcept>

#include <fmt/format.h>

#include "stalemate/sim/run.hpp"
#include "stalemate/sim/world_type.hpp"

namespace stalemate::sim {
namespace {

template <class Items>
void check_declared_once(const Items& items, const std::string& noun) {
  std::set<std::string> seen;
  for (const auto& item : items) {
    if (item.name.empty()) throw std::invalid_argument(fmt::format("some {} has no name", noun));
    if (!seen.insert(item.name).second) {
      throw std::invalid_argument(fmt::format("the {} '{}' is declared twice", noun, item.name));
    }
  }
}

void check_drawable(const WorldType& world, const Verb& verb) {
  const auto refuse = [&](const std::string& cause) {
    throw std::invalid_argument(fmt::format(
        "the verb '{}' could never be drawn: {}, or its weight be 0", verb.name, cause));
  };
  if (!verb.subsystem.empty() &&
      std::ranges::count(world.subsystems, verb.subsystem, &Subsystem::name) == 0) {
    refuse(fmt::format("its subsystem '{}' must be declared", verb.subsystem));
  }
  for (const Param& key : verb.args.fields) {
    if (key.is_required && key.values.empty() && !key.domain && key.fields.empty()) {
      refuse(fmt::format("its required key '{}' must have a pool", key.name));
    }
  }
}

}  // namespace

void WorldType::validate() const {
  check_declared_once(verbs, "verb");
  check_declared_once(tables, "table");
  check_declared_once(invariants, "invariant");
  check_declared_once(defects, "defect");
  check_declared_once(subsystems, "subsystem");
  check_declared_once(setup.fields, "set-up key");
  for (const Table& table : tables) check_declared_once(table.columns, "column of " + table.name);
  for (const Invariant& invariant : invariants) {
    if (oracle_of(invariant.name) == "invariant") continue;
    throw std::invalid_argument(fmt::format("the name '{}' is reserved", invariant.name));
  }
  for (const Verb& verb : verbs) {
    check_declared_once(verb.args.fields, "key of " + verb.name);
    if (verb.weight > 0) check_drawable(*this, verb);
    if (!verb.targets.table.empty() && find_table(verb.targets.table) == nullptr) {
      throw std::invalid_argument(fmt::format("the targets of '{}' are in the unknown table '{}'",
                                              verb.name, verb.targets.table));
    }
  }
}

}  // namespace stalemate::sim
