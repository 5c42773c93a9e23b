// The catalog's answers to QueryCatalog.
#include <algorithm>

#include "stalemate/core/catalog/catalog.hpp"

namespace stalemate::core {
namespace {

/// The cluster's own records sort first.
template <class Table>
auto own_records(const Table& table) {
  return std::views::values(table) |
         std::views::take_while([](const auto& record) { return record.peer.empty(); });
}

std::string digits_of(std::string id) {
  std::erase(id, '-');
  return id;
}

/// An ID is matched by whole bytes, and only if no other node's starts in the same way.
const Node* node_called(const CatalogTables& tables, const std::string& name) {
  const std::string folded = fold_case(name);
  if (const Node* named = find_in(tables.nodes, {"", folded})) return named;
  const std::string start = digits_of(folded.substr(0, folded.size() / 2 * 2));
  if (start.empty() || start.size() % 2 != 0) return nullptr;
  const Node* found = nullptr;
  for (const Node& node : own_records(tables.nodes)) {
    if (!digits_of(node.id.text()).starts_with(start)) continue;
    if (found != nullptr) return nullptr;
    found = &node;
  }
  return found;
}

bool has_tags(const Instance& instance, const std::vector<std::string>& wanted) {
  return std::ranges::all_of(wanted, [&](const std::string& tag) {
    return std::ranges::count(*instance.tags, fold_case(tag), fold_case) > 0;
  });
}

bool is_passing(const Check& check) {
  return check.status == CheckStatus::passing;
}

class PageMaker {
 public:
  PageMaker(const Catalog& catalog, const QueryCatalog& query)
      : catalog_(catalog), query_(query), name_(fold_case(query.name)) {}

  void add_nodes(CatalogPage& page) const {
    for (const Node& node : own_records(tables_.nodes)) {
      if (has_meta(node.name)) page.nodes.push_back(node);
    }
  }

  void add_services(CatalogPage& page) const {
    for (const Instance& instance : own_records(tables_.instances)) {
      if (instance.ns != query_.ns || !has_meta(instance.node)) continue;
      page.services[instance.service].insert(instance.tags->begin(), instance.tags->end());
    }
  }

  void add_node(CatalogPage& page) const {
    const Node* node = node_called(tables_, query_.name);
    if (node == nullptr || !has_meta(node->name)) return;
    page.nodes.push_back(*node);
    for (const auto& [key, instance] : entries_on(tables_.instances, node->key())) {
      if (instance.ns == query_.ns) page.instances.push_back(instance);
    }
  }

  void add_entries(CatalogPage& page) const {
    for (ServiceEntry& entry : catalog_.view_of({"", {query_.ns, name_}}).entries) {
      if (!has_meta(entry.node.name) || !has_tags(entry.instance, query_.tags)) continue;
      if (query_.only_passing && !std::ranges::all_of(entry.checks, is_passing)) continue;
      std::ranges::sort(entry.checks, {}, [](const Check& check) {
        return std::pair(!check.instance.empty(), check.key());
      });
      page.entries.push_back(std::move(entry));
    }
  }

  void add_checks(CatalogPage& page) const {
    for (const Check& check : own_records(tables_.checks)) {
      // A node's own checks belong to every namespace.
      if (!check.instance.empty() && check.ns != query_.ns) continue;
      if (is_named(check) && has_meta(check.node)) page.checks.push_back(check);
    }
  }

 private:
  bool has_meta(const std::string& node) const {
    return query_.node_meta.empty() ||
           std::ranges::includes(tables_.nodes.at({"", fold_case(node)}).details->meta,
                                 query_.node_meta);
  }

  bool is_named(const Check& check) const {
    if (query_.listing == Listing::node_checks) return fold_case(check.node) == name_;
    if (query_.listing == Listing::service_checks) return fold_case(check.service) == name_;
    return query_.name == any_status || query_.name == check.status_text();
  }

  const Catalog& catalog_;
  const CatalogTables& tables_ = catalog_.tables();
  const QueryCatalog& query_;
  std::string name_;
};

}  // namespace

CatalogIndex Catalog::index_of_page(const QueryCatalog& query) const {
  const TableIndexes& last = tables_.table_indexes;
  const CatalogIndex of_filter = query.node_meta.empty() ? 0 : last.nodes;
  switch (query.listing) {
    case Listing::nodes:
      return last.nodes;
    case Listing::services:
      return std::max(last.instances, of_filter);
    case Listing::node:
      return std::max(last.instances, last.nodes);
    case Listing::instances:
      return index_of({"", {query.ns, fold_case(query.name)}});
    default:
      return std::max(last.checks, of_filter);
  }
}

CatalogPage Catalog::page_of(const QueryCatalog& query) const {
  CatalogPage page{.index = index_of_page(query)};
  const PageMaker maker(*this, query);
  switch (query.listing) {
    case Listing::nodes:
      maker.add_nodes(page);
      break;
    case Listing::services:
      maker.add_services(page);
      break;
    case Listing::node:
      maker.add_node(page);
      break;
    case Listing::instances:
      maker.add_entries(page);
      break;
    default:
      maker.add_checks(page);
  }
  return page;
}

}  // namespace stalemate::core
