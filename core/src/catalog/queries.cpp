// The catalog's reads.
#include "stalemate/core/catalog/catalog.hpp"

namespace stalemate::core {

const Check* Catalog::liveness_of(const NodeKey& node) const {
  return find_in(tables_.checks, {node, std::string(default_namespace), fold_case(liveness_check)});
}

const Peering* Catalog::active_peering(const std::string& peer) const {
  const Peering* peering = find_in(tables_.peerings, peer);
  return peering != nullptr && peering->state == PeeringState::active ? peering : nullptr;
}

bool Catalog::guards_name(const NodeKey& node) const {
  const Check* liveness = liveness_of(node);
  return liveness != nullptr && liveness->status != CheckStatus::critical;
}

NodeRecords Catalog::records_of(const NodeKey& node) const {
  NodeRecords records;
  if (const Node* found = find_in(tables_.nodes, node)) records.node = *found;
  for (const auto& [key, instance] : entries_on(tables_.instances, node)) {
    records.instances.push_back(instance);
  }
  for (const auto& [key, check] : entries_on(tables_.checks, node)) records.checks.push_back(check);
  return records;
}

CatalogIndex Catalog::index_of(const ServiceKey& service) const {
  const CatalogIndex* index = find_in(tables_.service_indexes, service);
  return index != nullptr ? *index : tables_.last_extinction;
}

ServiceView Catalog::view_of(const ServiceKey& service) const {
  ServiceView view{.service = service, .index = index_of(service), .epoch = epoch_};
  const std::set<EntryKey>* keys = find_in(tables_.instances_by_service, service);
  if (keys == nullptr) return view;
  view.entries.reserve(keys->size());
  for (const EntryKey& key : *keys) {
    ServiceEntry& entry =
        view.entries.emplace_back(tables_.nodes.at(key.node), tables_.instances.at(key));
    for (const auto& [check_key, check] : entries_on(tables_.checks, key.node)) {
      if (check.instance.empty() || (check.ns == key.ns && fold_case(check.instance) == key.id)) {
        entry.checks.push_back(check);
      }
    }
  }
  return view;
}

std::vector<FullName> Catalog::services_of(const std::string& peer, const std::string& ns) const {
  std::vector<FullName> names;
  const auto& services = tables_.instances_by_service;
  for (auto entry = services.lower_bound({peer, {ns, ""}});
       entry != services.end() && entry->first.peer == peer; ++entry) {
    if (!ns.empty() && entry->first.name.ns != ns) break;
    names.push_back(entry->first.name);
  }
  return names;
}

}  // namespace stalemate::core
