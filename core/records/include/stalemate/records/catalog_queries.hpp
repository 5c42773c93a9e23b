#pragma once

#include "stalemate/records/catalog_requests.hpp"

// The reads that a catalog server answers for users. They see the cluster's own records.
namespace stalemate::core {

/// What a query lists, and so what its `name` is and which parts of the page it fills.
enum class Listing : std::uint8_t {
  nodes,           ///< `nodes`.
  services,        ///< `services`.
  node,            ///< Of a node's name, or else the start of its ID: `nodes` and `instances`.
  node_checks,     ///< Of a node's name: `checks`.
  instances,       ///< Of a service: `entries`.
  service_checks,  ///< Of the service that they were written for: `checks`.
  checks,          ///< Of a status, or `any_status`: `checks`.
};
constexpr auto names_of(Listing /*tag*/) {
  return std::to_array<std::string_view>(
      {"nodes", "services", "node", "node-checks", "instances", "service-checks", "checks"});
}

inline constexpr std::string_view any_status = "any";

struct CatalogPage {
  std::vector<Node> nodes;
  std::vector<Instance> instances;
  std::vector<Check> checks;
  /// In each, the node's checks come first.
  std::vector<ServiceEntry> entries;
  /// Each name, with the tags of all its instances.
  std::map<std::string, std::set<std::string>> services;
  /// Never zero. For `instances` it is the service's, and otherwise that of whole tables.
  CatalogIndex index = 0;
};

/// Answers once the page's index is above `index`, or a snapshot is restored, or after `wait`.
/// Fails with `invalid` if the listing needs a name, and has none.
struct QueryCatalog {
  using Reply = CatalogPage;
  static constexpr Duration usual_wait = 5min;
  static constexpr Duration longest_wait = 10min;

  Listing listing = Listing::nodes;
  std::string ns{default_namespace};
  std::string name;
  /// Only what is on a node with all of these.
  TextPairs node_meta;
  /// For `instances`: only those with all of these, in any case,
  std::vector<std::string> tags;
  /// and with no check, their node's included, that is other than passing.
  bool only_passing = false;
  CatalogIndex index = 0;
  /// Zero stands for the usual.
  Duration wait{};
  /// The server answers from its own copy, without asking the log whether that is up to date.
  bool allows_stale = false;

  Subject subject() const { return {"list", "Catalog", ns, name}; }
};

/// Whether this server believes that it leads.
struct AskIfLeader {
  using Reply = bool;

  Subject subject() const { return {"get", "Leader"}; }
};

}  // namespace stalemate::core
