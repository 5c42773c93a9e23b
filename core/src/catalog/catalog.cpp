// The catalog's writes. Each decides whether it will fail before it changes anything.
#include "stalemate/core/catalog/catalog.hpp"

#include <fmt/format.h>

#include "catalog/check_defaults.hpp"
#include "catalog/details_rules.hpp"
#include "catalog/table_writer.hpp"
#include "stalemate/core/catalog/probes.hpp"
#include "stalemate/core/catalog/snapshot.hpp"

namespace stalemate::core {
namespace {

template <class Entry>
void place_on(const Node& node, Entry& entry) {
  entry.peer = node.peer;
  entry.stamps = {};
  if (entry.node.empty()) entry.node = node.name;
  if (entry.ns.empty()) entry.ns = default_namespace;
}

Register with_defaults(Register request) {
  request.node.stamps = {};
  if (request.instance) {
    place_on(request.node, *request.instance);
    if (request.instance->id.empty()) request.instance->id = request.instance->service;
    if (!check_weights(request.instance->details->weights)) {
      InstanceDetails details = *request.instance->details;
      details.weights = {};
      request.instance->details = std::move(details);
    }
  }
  for (Check& check : request.checks) {
    place_on(request.node, check);
    if (check.id.empty()) check.id = check.name;
    if (check.instance.empty()) check.ns = default_namespace;
  }
  complete_checks(request);
  return request;
}

Status validate(const Register& request, const Catalog& catalog) {
  const CatalogTables& tables = catalog.tables();
  const Node& node = request.node;
  const auto invalid = [](std::string reason) { return Error{Code::invalid, std::move(reason)}; };
  if (node.name.empty()) return invalid("must provide node");
  if (node.address.empty() && !request.skip_node_update)
    return invalid("must provide address if SkipNodeUpdate is not set");
  if (!node.peer.empty() && catalog.active_peering(node.peer) == nullptr) {
    return invalid("there is no peering with " + node.peer);
  }
  const std::optional<Instance>& instance = request.instance;
  if (instance && instance->service.empty()) return invalid("must provide service name with ID");
  if (instance && instance->details) {
    if (Status valid = check_details(*instance->details); !valid) return valid;
  }
  if (instance && !belongs_to(instance->node, node))
    return invalid("the instance is on another node");
  for (const Check& check : request.checks) {
    if (check.id.empty()) return invalid("a check needs a name or an ID");
    if (!belongs_to(check.node, node)) {
      return invalid(
          fmt::format("check node \"{}\" does not match node \"{}\"", check.node, node.name));
    }
    if (check.instance.empty()) continue;
    const EntryKey subject = check.instance_key();
    if (!(instance && instance->key() == subject) && !tables.instances.contains(subject)) {
      return invalid(fmt::format("missing service registration on node \"{}\": check {} is for {}",
                                 node.name, check.id, check.instance));
    }
  }
  return Done{};
}

/// The key under which the node's ID is stored, if that is another name.
const NodeKey* former_key(const CatalogTables& tables, const Node& node) {
  const NodeKey* known = find_in(tables.nodes_by_id, {node.peer, node.id});
  return known != nullptr && *known != node.key() ? known : nullptr;
}

}  // namespace

CatalogIndex Catalog::next_index() const {
  // Index 1 belongs to the empty catalog.
  return std::max({tables_.last_write, last_before_restore_, CatalogIndex{1}}) + 1;
}

Status Catalog::check_identity(const Node& node, ChangePublisher publisher) const {
  const Node* holder = find_in(tables_.nodes, node.key());
  if (holder == nullptr || holder->id == node.id) return Done{};
  if (!node.id) {
    publisher.reach(probe::node_id_blanked);
    return Done{};
  }
  if (!holder->id && former_key(tables_, node) == nullptr) return Done{};
  if (guards_name(node.key())) {
    publisher.reach(probe::name_guard_refused);
    return Error{Code::conflict,
                 fmt::format("node name {} is reserved by node {}", node.name, holder->id.text())};
  }
  publisher.reach(probe::node_taken_over);
  return Done{};
}

Status Catalog::apply_register(const Register& given, ChangePublisher publisher) {
  Register request = with_defaults(given);
  Node& node = request.node;
  const Node* listed = find_in(tables_.nodes, node.key());
  if (request.node_created != 0 &&
      (listed == nullptr || listed->stamps.created != request.node_created))
    return Done{};
  const bool writes_node = !request.skip_node_update || listed == nullptr;
  if (Status valid = validate(request, *this); !valid) return valid;
  if (writes_node) {
    if (Status allowed = check_identity(node, publisher); !allowed) return allowed;
  }

  TableWriter writer(tables_, next_index(), publisher);
  if (writes_node) {
    if (const NodeKey* former = former_key(tables_, node)) {
      publisher.reach(probe::node_renamed);
      node.stamps = tables_.nodes.at(*former).stamps;
      writer.erase_node(NodeKey(*former));
    }
    writer.put(std::move(node));
  }
  if (request.instance) writer.put(std::move(*request.instance));
  for (Check& check : request.checks) {
    if (!check.instance.empty()) {
      const Instance& instance = tables_.instances.at(check.instance_key());
      check.service = instance.service;
      check.service_tags = instance.tags;
    }
    writer.put(std::move(check));
  }
  return Done{};
}

void Catalog::apply_deregister(const Deregister& request, ChangePublisher publisher) {
  const NodeKey key{request.peer, fold_case(request.node)};
  const Node* node = find_in(tables_.nodes, key);
  if (node == nullptr) return;
  if (request.node_created != 0 && request.node_created != node->stamps.created) return;
  TableWriter writer(tables_, next_index(), publisher);
  if (!request.instance.empty()) {
    writer.erase_instance({key, request.ns, fold_case(request.instance)});
  } else if (!request.check.empty()) {
    writer.erase_check({key, request.ns, fold_case(request.check)});
  } else {
    writer.erase_node(key);
  }
}

void Catalog::apply_peering(const WritePeering& request, ChangePublisher publisher) {
  const Peering* stored = find_in(tables_.peerings, request.peering.peer);
  if (stored != nullptr && stored->generation >= request.peering.generation) return;
  TableWriter(tables_, next_index(), publisher).put(request.peering);
}

Status Catalog::apply_end(const EndPeering& request, ChangePublisher publisher) {
  const Peering* active = active_peering(request.peer);
  if (active == nullptr || request.generation.value_or(active->generation) != active->generation) {
    return Error{Code::not_found, "there is no such peering with " + request.peer};
  }
  Peering ended = *active;
  ended.state = request.state;
  TableWriter(tables_, next_index(), publisher).put(ended);
  return Done{};
}

Status Catalog::apply_restore(const RestoreSnapshot& request, ChangePublisher publisher) {
  Result<CatalogTables> loaded = load_snapshot(*request.bytes);
  if (!loaded) {
    publisher.reach(probe::snapshot_refused);
    return loaded.error();
  }
  publisher.reach(probe::snapshot_restored);
  last_before_restore_ = next_index() - 1;
  tables_ = std::move(*loaded);
  ++epoch_;
  const Restoration restoration{*request.bytes};
  publisher.publish<Restoration>(nullptr, &restoration);
  return Done{};
}

Answer Catalog::apply(const Message& command, LogIndex /*index*/, ChangePublisher publisher) {
  if (const auto* request = command.as<Register>())
    return to_answer(apply_register(*request, publisher));
  if (const auto* request = command.as<RestoreSnapshot>()) {
    return to_answer(apply_restore(*request, publisher));
  }
  if (const auto* request = command.as<EndPeering>())
    return to_answer(apply_end(*request, publisher));
  if (const auto* removal = command.as<Deregister>()) {
    if (removal->node.empty()) return Error{Code::invalid, "must provide node"};
    apply_deregister(*removal, publisher);
  } else if (const auto* request = command.as<WritePeering>()) {
    apply_peering(*request, publisher);
  } else {
    const SetExport& change = *command.as<SetExport>();
    Export entry = change.entry;
    entry.service.name = fold_case(entry.service.name);
    TableWriter(tables_, next_index(), publisher).set_export(entry, change.exported);
  }
  return MessagePtr();
}

std::shared_ptr<const StateMachine> Catalog::copy() const {
  return std::make_shared<Catalog>(*this);
}

void Catalog::assign(const StateMachine& other) {
  *this = static_cast<const Catalog&>(other);
}

}  // namespace stalemate::core
