
#include "catalog/catalog_checker.hpp"

namespace stalemate::invariants {

bool was_ever(const ledger::Timeline<core::CheckStatus>& results, bool critical, Instant from,
              Instant to) {
  std::vector<Instant> times{from};
  results.add_times_to(times);
  return std::ranges::any_of(times, [&](Instant time) {
    return time >= from && time <= to &&
           (results.at(time) == core::CheckStatus::critical) == critical;
  });
}

const AgentLedger* agent_at(const ledger::CatalogLedger& catalog, Address process) {
  const ClusterLedger* const* cluster = core::find_in(catalog.cluster_of, process);
  if (cluster == nullptr) return nullptr;
  for (const auto& [name, agent] : (*cluster)->agents) {
    if (agent.process == process) return &agent;
  }
  return nullptr;
}

void CatalogChecker::expect_identical(std::string_view subject, const std::string& where,
                                      const core::CatalogTables& wanted,
                                      const core::CatalogTables& found) const {
  referee().premise_held();
  if (wanted == found) return;
  expect_equal(subject, where, wanted.nodes, found.nodes, std::equal_to());
  expect_equal(subject, where, wanted.instances, found.instances, std::equal_to());
  expect_equal(subject, where, wanted.checks, found.checks, std::equal_to());
  expect_equal(subject, where, wanted.peerings, found.peerings, std::equal_to());
  // Only the first report counts, so this one stands if the records are all equal.
  const auto describe = [](const core::CatalogTables& tables) {
    return fmt::format("{} exports and {} indexed services at index {}", tables.exports.size(),
                       tables.service_indexes.size(), tables.last_write);
  };
  referee().report({.what = fmt::format("{} has other exports or indexes", subject),
                    .keys = {key_of(core::Restoration())},
                    .expected = describe(wanted),
                    .actual = describe(found) + " in " + where});
}

}  // namespace stalemate::invariants
