// The catalog's answers to users' queries.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "catalog/catalog_checker.hpp"
#include "stalemate/records/catalog_queries.hpp"

namespace stalemate::invariants {
namespace {

using core::Listing;
using core::QueryCatalog;

/// A page in a form that can be compared: a line for each record, with its last write.
using PageLines = std::multiset<std::string>;

template <class Record>
void add_line(PageLines& lines, const Record& record) {
  lines.insert(fmt::format("{} at {}", key_of(record), record.stamps.modified));
}

PageLines lines_of(const core::CatalogPage& page) {
  PageLines lines;
  for (const core::Node& node : page.nodes) add_line(lines, node);
  for (const core::Instance& instance : page.instances) add_line(lines, instance);
  for (const core::Check& check : page.checks) add_line(lines, check);
  for (const auto& [node, instance, checks] : page.entries) {
    add_line(lines, node);
    add_line(lines, instance);
    for (const core::Check& check : checks) add_line(lines, check);
  }
  for (const auto& [name, tags] : page.services)
    lines.insert(fmt::format("{} [{}]", name, fmt::join(tags, " ")));
  return lines;
}

bool same_name(std::string_view one, std::string_view other) {
  return core::fold_case(one) == core::fold_case(other);
}

void add_if_wanted(core::CatalogPage& page, const core::CatalogTables& tables,
                   const QueryCatalog& query, const core::Instance& instance) {
  for (const std::string& wanted : query.tags) {
    const auto is_wanted = [&](const std::string& tag) { return same_name(tag, wanted); };
    if (std::ranges::none_of(*instance.tags, is_wanted)) return;
  }
  const core::EntryKey key = instance.key();
  core::ServiceEntry entry{tables.nodes.at(key.node), instance};
  for (const auto& [check_key, check] : core::entries_on(tables.checks, key.node)) {
    if (!check.instance.empty() && check.instance_key() != key) continue;
    if (query.only_passing && check.status != core::CheckStatus::passing) return;
    entry.checks.push_back(check);
  }
  page.entries.push_back(std::move(entry));
}

bool is_asked_for(const QueryCatalog& query, const core::Check& check) {
  if (!check.peer.empty() || (!check.instance.empty() && check.ns != query.ns)) return false;
  if (query.listing == Listing::node_checks) return same_name(check.node, query.name);
  if (query.listing == Listing::service_checks) return same_name(check.service, query.name);
  return query.listing == Listing::checks &&
         (query.name == core::any_status || query.name == check.status_text());
}

/// No verb filters by meta, so this does not.
core::CatalogPage page_from(const core::CatalogTables& tables, const QueryCatalog& query) {
  core::CatalogPage page;
  const bool of_node = query.listing == Listing::node;
  for (const auto& [key, node] : tables.nodes) {
    const bool is_named = of_node && same_name(node.name, query.name);
    if (key.peer.empty() && (query.listing == Listing::nodes || is_named))
      page.nodes.push_back(node);
  }
  for (const auto& [key, instance] : tables.instances) {
    if (!instance.peer.empty() || instance.ns != query.ns) continue;
    if (of_node && same_name(instance.node, query.name)) page.instances.push_back(instance);
    if (query.listing == Listing::services)
      page.services[instance.service].insert(instance.tags->begin(), instance.tags->end());
    if (query.listing == Listing::instances && same_name(instance.service, query.name))
      add_if_wanted(page, tables, query, instance);
  }
  for (const auto& [key, check] : tables.checks) {
    if (is_asked_for(query, check)) page.checks.push_back(check);
  }
  return page;
}

class Listings : public CatalogChecker {
 public:
  Listings(const ledger::Ledger& ledger, sim::Referee& referee) : CatalogChecker(ledger, referee) {
    referee.feed().on_answer([this](const sim::AnsweredCall& answered) {
      const auto* query = answered.call.request->as<QueryCatalog>();
      if (query == nullptr || !answered.answer || answered.call.caller != this->ledger().user)
        return;
      check(answered.server, *query, *(*answered.answer)->as<core::CatalogPage>());
    });
  }

 private:
  void check(Address server, const QueryCatalog& query, const core::CatalogPage& page) {
    referee().premise_held();
    const ClusterLedger& cluster = *catalog().cluster_of.at(server);
    const PageLines lines = lines_of(page);
    for (const auto& [address, tables] : cluster.replicas()) {
      if (address == server)
        expect_same("a listing differs from the catalog", query,
                    lines_of(page_from(*tables, query)), lines);
    }
    // A snapshot of another cluster brings indexes that have been used here.
    if (cluster.restores > 0) return;
    const std::string asked =
        fmt::format("{} {} {}/{} [{}] {} at {}", cluster.name, to_text(query.listing), query.ns,
                    query.name, fmt::join(query.tags, " "), query.only_passing, page.index);
    expect_same("a listing changed, and its index did not", query,
                answers_.try_emplace(asked, lines).first->second, lines);
  }

  void expect_same(std::string what, const QueryCatalog& query, const PageLines& wanted,
                   const PageLines& found) {
    if (wanted == found) return;
    referee().report({std::move(what),
                      {"calls " + to_text(query.subject())},
                      fmt::format("[{}]", fmt::join(wanted, ", ")),
                      fmt::format("[{}]", fmt::join(found, ", "))});
  }

  /// By the query and the index that it was answered at.
  std::map<std::string, PageLines> answers_;
};

}  // namespace

std::unique_ptr<sim::Checker> check_listings(const ledger::Ledger& ledger, sim::Referee& referee) {
  return make<Listings>(ledger, referee);
}

}  // namespace stalemate::invariants
