// Consul's rules of identity over nested maps, with no indexes to keep in step.
#pragma once

#include <map>
#include <string>

#include "stalemate/records/catalog_requests.hpp"

namespace stalemate::test {

class CatalogModel {
 public:
  /// A peer and a folded name, or a namespace and a folded ID.
  using Key = std::pair<std::string, std::string>;

  struct Node {
    core::NodeId id;
    std::string address;
    /// Each one's folded service name, and its port.
    std::map<Key, std::pair<std::string, int>> instances;
    /// Each one's instance, if any, and its status.
    std::map<Key, std::pair<std::string, core::CheckStatus>> checks;

    bool operator==(const Node&) const = default;
  };
  using Nodes = std::map<Key, Node>;

  /// Returns "ok", or the error's code. The request has its defaults filled in.
  std::string_view apply(const core::Register& request) {
    Nodes next = nodes;
    const Key key{request.node.peer, core::fold_case(request.node.name)};
    const bool writes_node = !request.skip_node_update || !nodes.contains(key);
    Node& node = next[key];
    if (const auto& instance = request.instance) {
      node.instances[{instance->ns, instance->id}] = {core::fold_case(instance->service),
                                                      instance->port};
    }
    for (const core::Check& check : request.checks) {
      if (!check.instance.empty() && !node.instances.contains({check.ns, check.instance})) {
        return "invalid";
      }
      node.checks[{check.ns, core::fold_case(check.id)}] = {check.instance, check.status};
    }
    if (writes_node) {
      const core::NodeId id = request.node.id;
      const bool renames = id && std::erase_if(next, [&](const auto& other) {
                                   return other.first != key && other.first.first == key.first &&
                                          other.second.id == id;
                                 }) > 0;
      const bool displaces = id && node.id != id && (node.id || renames);
      if (displaces && is_guarded(key)) return "conflict";
      node.id = id;
      node.address = request.node.address;
    }
    nodes = std::move(next);
    return "ok";
  }

  std::string_view apply(const core::Deregister& request) {
    const auto found = nodes.find({request.peer, core::fold_case(request.node)});
    if (found == nodes.end()) return "ok";
    Node& node = found->second;
    if (!request.instance.empty()) {
      node.instances.erase({request.ns, request.instance});
      std::erase_if(node.checks, [&](const auto& check) {
        return check.first.first == request.ns && check.second.first == request.instance;
      });
    } else if (!request.check.empty()) {
      node.checks.erase({request.ns, core::fold_case(request.check)});
    } else {
      nodes.erase(found);
    }
    return "ok";
  }

  /// The nodes that have the service, with only its instances and the checks that bear on them.
  Nodes view_of(const core::ServiceKey& service) const {
    Nodes view;
    for (auto [key, node] : nodes) {
      std::erase_if(node.instances, [&](const auto& instance) {
        return core::FullName{instance.first.first, instance.second.first} != service.name;
      });
      const auto& kept = node.instances;
      std::erase_if(node.checks, [&](const auto& check) {
        return !check.second.first.empty() &&
               !kept.contains({check.first.first, check.second.first});
      });
      if (key.first == service.peer && !kept.empty()) view[key] = node;
    }
    return view;
  }

  Nodes nodes;
  Nodes saved;

 private:
  bool is_guarded(const Key& key) const {
    if (!nodes.contains(key)) return false;
    const auto& checks = nodes.at(key).checks;
    const auto liveness = checks.find({"default", "serfhealth"});
    return liveness != checks.end() && liveness->second.second != core::CheckStatus::critical;
  }
};

}  // namespace stalemate::test
