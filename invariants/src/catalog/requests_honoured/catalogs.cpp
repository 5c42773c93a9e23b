#include "catalog/catalog_checker.hpp"
#include "catalog/requests_honoured/registrations.hpp"
#include "common/request_checker.hpp"
#include "stalemate/records/catalog_requests.hpp"

namespace stalemate::invariants {
namespace {

using core::find_in;
using core::fold_case;

Stance always_accept() {
  return Stance::must_accept;
}

/// The rules of identity: a holder that is not critical keeps its name against another ID.
Stance stance_on(const ClusterLedger& cluster, const core::Register& request) {
  const core::Node& node = request.node;
  if ((node.address.empty() && !request.skip_node_update) ||
      (request.instance &&
       (request.instance->service.empty() || !may_describe_instance(*request.instance->details))))
    return Stance::must_refuse;
  const core::Node* holder = find_in(cluster.catalog->nodes, node.key());
  if (holder == nullptr || request.skip_node_update || !node.id || holder->id == node.id)
    return Stance::must_accept;
  const auto has_the_id = [&](const auto& entry) {
    return entry.first.peer.empty() && entry.second.id == node.id;
  };
  if (!holder->id && std::ranges::none_of(cluster.catalog->nodes, has_the_id))
    return Stance::must_accept;
  const core::Check* liveness = cluster.liveness_of(node.key().name);
  return accept_if(liveness == nullptr || liveness->status == core::CheckStatus::critical);
}

bool is_registered(const core::CatalogTables& tables, const core::Register& request) {
  const core::NodeKey key = request.node.key();
  const core::Node* node = find_in(tables.nodes, key);
  if (node == nullptr) return false;
  if (!request.skip_node_update &&
      std::tie(node->name, node->id, node->address) !=
          std::tie(request.node.name, request.node.id, request.node.address))
    return false;
  if (const auto& asked = request.instance) {
    const core::Instance* instance =
        find_in(tables.instances, {key, asked->ns, fold_case(asked->id)});
    if (instance == nullptr || std::tie(instance->service, instance->port, instance->tags) !=
                                   std::tie(asked->service, asked->port, asked->tags))
      return false;
    core::InstanceDetails details = *asked->details;
    if (!are_allowed(details.weights)) details.weights = {};
    if (*instance->details != details) return false;
  }
  // Of two checks with one ID, the later counts.
  std::map<core::EntryKey, const core::Check*> checks;
  for (const core::Check& asked : request.checks) {
    const std::string ns = asked.instance.empty() ? std::string(core::default_namespace) : asked.ns;
    checks[{key, ns, fold_case(asked.id)}] = &asked;
  }
  return std::ranges::all_of(checks, [&](const auto& asked) {
    const core::Check* check = find_in(tables.checks, asked.first);
    return check != nullptr && check->status == status_asked_for(*asked.second) &&
           check->instance == asked.second->instance;
  });
}

bool is_deregistered(const core::CatalogTables& tables, const core::Deregister& request) {
  const core::NodeKey node{"", fold_case(request.node)};
  if (!request.instance.empty())
    return !tables.instances.contains({node, request.ns, fold_case(request.instance)});
  if (!request.check.empty())
    return !tables.checks.contains({node, request.ns, fold_case(request.check)});
  return !tables.nodes.contains(node);
}

class CatalogRequests : public RequestChecker {
 public:
  using RequestChecker::RequestChecker;

 private:
  const ledger::CatalogLedger& catalog() const { return ledger().get<ledger::CatalogLedger>(); }

  std::optional<Terms> terms_of(const Message& request, Address server) override {
    const ClusterLedger* const* cluster = find_in(catalog().cluster_of, server);
    if (cluster == nullptr) return std::nullopt;
    if (auto terms = of_records(**cluster, request)) return terms;
    return of_peerings(*(*cluster)->catalog, request);
  }

  std::optional<Terms> of_records(const ClusterLedger& cluster, const Message& request) const {
    if (const auto* entry = request.as<core::Register>()) {
      return Terms{key_of(entry->node), [&cluster, entry] { return stance_on(cluster, *entry); },
                   [&cluster, entry] { return is_registered(*cluster.catalog, *entry); }};
    }
    if (const auto* removal = request.as<core::Deregister>()) {
      return Terms{key_of(core::Node{"", removal->node}),
                   [removal] { return accept_if(!removal->node.empty()); },
                   [&cluster, removal] { return is_deregistered(*cluster.catalog, *removal); }};
    }
    // What a snapshot holds, and that a damaged one is refused, are for snapshot-round-trip.
    if (const auto* restore = request.as<core::RestoreSnapshot>()) {
      const bool whole = catalog().snapshots.contains(*restore->bytes);
      return Terms{key_of(core::Restoration()),
                   [whole] { return whole ? Stance::must_accept : Stance::may_refuse; },
                   [&cluster, before = cluster.restores] { return cluster.restores > before; }};
    }
    if (request.as<core::SaveSnapshot>() != nullptr)
      return Terms{key_of(core::Restoration()), always_accept, [] { return true; }};
    return std::nullopt;
  }

  static std::optional<Terms> of_peerings(const core::CatalogTables& tables,
                                          const Message& request) {
    if (const auto* write = request.as<core::WritePeering>()) {
      return Terms{key_of(write->peering), always_accept, [&tables, write] {
                     const core::Peering* stored = find_in(tables.peerings, write->peering.peer);
                     return stored != nullptr && stored->generation >= write->peering.generation;
                   }};
    }
    if (const auto* end = request.as<core::EndPeering>()) {
      const auto is = [&tables, end](core::PeeringState state) {
        const core::Peering* stored = find_in(tables.peerings, end->peer);
        return stored != nullptr && stored->state == state;
      };
      return Terms{key_of(core::Peering{end->peer}),
                   [is] { return accept_if(is(core::PeeringState::active)); },
                   [is] { return is(core::PeeringState::deleted); }};
    }
    if (const auto* change = request.as<core::SetExport>()) {
      core::Export entry = change->entry;
      entry.service.name = fold_case(entry.service.name);
      return Terms{key_of(entry), always_accept, [&tables, change, entry] {
                     return tables.exports.contains(entry) == change->exported;
                   }};
    }
    return std::nullopt;
  }
};

}  // namespace

std::unique_ptr<sim::Checker> follow_catalog_requests(const ledger::Ledger& ledger,
                                                      sim::Referee& referee) {
  return make<CatalogRequests>(ledger, referee);
}

}  // namespace stalemate::invariants
