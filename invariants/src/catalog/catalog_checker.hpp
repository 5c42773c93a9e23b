#pragma once

#include "common/compare.hpp"
#include "common/ledger_checker.hpp"
#include "stalemate/ledger/catalog.hpp"

namespace stalemate::invariants {

using ledger::AgentLedger;
using ledger::ClusterLedger;

/// For Violation::keys. What befell an instance or a check often befell its node.
template <class Record>
std::vector<std::string> keys_around(const Record& record) {
  if constexpr (requires { record.node; }) {
    return {key_of(record), key_of(core::Node{record.peer, record.node})};
  } else {
    return {key_of(record)};
  }
}

/// Whether a probe was critical or, if not `critical`, anything else at some time in that stretch.
bool was_ever(const ledger::Timeline<core::CheckStatus>& results, bool critical, Instant from,
              Instant to);

/// Null if that process is no agent.
const AgentLedger* agent_at(const ledger::CatalogLedger& catalog, Address process);

/// The base of the checkers that look at clusters.
class CatalogChecker : public LedgerChecker {
 public:
  using LedgerChecker::LedgerChecker;

 protected:
  const ledger::CatalogLedger& catalog() const { return catalog_; }
  template <class Record>
  const ClusterLedger& cluster_of(const ChangeOf<Record>& change) const {
    return *catalog().cluster_of.at(change.holder);
  }

  /// Whether a fault has lately struck what all of the cluster's agents depend on.
  bool is_shared_part_disturbed(const ClusterLedger& cluster) const {
    return any_disturbed(cluster.servers) || referee().is_disturbed(cluster.gossip);
  }

  /// Reports each record that `found` lacks, has too many, or has in a form that `same` rejects.
  /// `subject` says whose copy it is, such as "an import".
  template <class Map, class Same>
  void expect_equal(std::string_view subject, const std::string& where, const Map& wanted,
                    const Map& found, Same same) const {
    for_each_pair(wanted, found, [&](const auto& /*key*/, const auto* source, const auto* copy) {
      referee().premise_held();
      if (source != nullptr && copy != nullptr && same(*source, *copy)) return;
      referee().report(
          {.what = fmt::format("{} {}", subject,
                               copy == nullptr     ? "lacks a record"
                               : source == nullptr ? "has a record too many"
                                                   : "has a record that is out of date"),
           .keys = keys_around(source != nullptr ? *source : *copy),
           .expected = source != nullptr ? source->describe() : "no such record",
           .actual = fmt::format("{} in {}", copy != nullptr ? copy->describe() : "none", where)});
    });
  }

  /// The same for every table that holds records, with their stamps.
  void expect_identical(std::string_view subject, const std::string& where,
                        const core::CatalogTables& wanted, const core::CatalogTables& found) const;

 private:
  const ledger::CatalogLedger& catalog_ = ledger().get<ledger::CatalogLedger>();
};

}  // namespace stalemate::invariants
