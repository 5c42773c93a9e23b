#pragma once

#include <span>
#include <string_view>

#include "stalemate/core/defects.hpp"
#include "stalemate/invariants/check.hpp"
#include "stalemate/runtime/probe_group.hpp"
#include "stalemate/world/ledger_part.hpp"

// How a domain registers its invariants, probes and defects. Each does so in its checks.cpp.
namespace stalemate::world {

/// Null if the world does not have it yet.
sim::Invariant* find_invariant(sim::WorldType& world, const invariants::Declaration& declared);

/// Each checker joins those that other domains have added for the same invariant. It is built only
/// in the runs for which `applies` is true.
void add_checks(sim::WorldType& world, std::span<const invariants::CheckerType> checks,
                bool (*applies)(const ledger::Ledger&));

/// For the runs whose ledger has that domain.
template <class DomainLedger>
void add_checks(sim::WorldType& world, std::span<const invariants::CheckerType> checks) {
  add_checks(world, checks,
             [](const ledger::Ledger& ledger) { return ledger.find<DomainLedger>() != nullptr; });
}

/// Adding a group again does nothing.
void add_probes(sim::WorldType& world, const ProbeGroup& group);

struct DefectSwitch {
  std::string_view name;
  bool core::Defects::* flag;
  std::string_view doc;
};

void add_defects(sim::WorldType& world, std::span<const DefectSwitch> switches);
/// Those of these switches that are on in this run.
core::Defects defects_among(std::span<const DefectSwitch> switches, const sim::Stage& stage);

}  // namespace stalemate::world
