#pragma once

#include "stalemate/core/catalog/catalog.hpp"

namespace stalemate::core {

inline constexpr NodeId no_id{};
inline constexpr NodeId first_id{1, 1};
inline constexpr NodeId second_id{2, 2};

/// A catalog on its own, with short ways to write to it and read it.
class CatalogRig {
 public:
  /// "ok", or the error's code.
  template <class Command>
  std::string_view apply(Command command) {
    const Answer answer = catalog.apply(*box(std::move(command)), 0, ChangePublisher());
    return answer ? "ok" : to_text(answer.error().code);
  }

  /// A node with an instance of `service`, if that is not empty.
  static Register registration(std::string node, NodeId id, std::string service = {}) {
    Register request{{.name = std::move(node), .id = id, .address = "192.0.2.1"}};
    if (!service.empty()) request.instance = {.service = std::move(service)};
    return request;
  }

  void set_liveness(std::string node, CheckStatus status) {
    STALEMATE_ASSERT(
        apply(Register{.node = {.name = std::move(node)},
                       .checks = {{.id = std::string(liveness_check), .status = status}},
                       .skip_node_update = true}) == "ok");
  }

  const CatalogTables& tables() const { return catalog.tables(); }
  const Node& node(const std::string& name) const { return tables().nodes.at({"", name}); }

  /// Each as "node/id".
  std::vector<std::string> instances() const {
    std::vector<std::string> names;
    for (const auto& [key, instance] : tables().instances) {
      names.push_back(key.node.name + "/" + key.id);
    }
    return names;
  }

  Catalog catalog;
};

}  // namespace stalemate::core
