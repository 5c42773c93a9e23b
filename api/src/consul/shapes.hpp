#pragma once

#include <string>
#include <vector>

#include "http/json.hpp"
#include "stalemate/records/agents.hpp"

// The core's records, in the forms that Consul's API gives them.
namespace stalemate::api::consul {

/// The release whose API this follows.
inline constexpr std::string_view api_release = "1.8.0";

Json node_json(const core::Node& node, const std::string& datacenter);
Json instance_json(const core::Instance& instance);
Json checks_json(const std::vector<core::Check>& checks);
Json check_json(const core::Check& check);
/// A row of /v1/health/service.
Json entry_json(const core::ServiceEntry& entry, const std::string& datacenter);
/// A row of /v1/catalog/service, which has the node and the instance in one object.
Json flat_entry_json(const core::ServiceEntry& entry, const std::string& datacenter);
/// An instance as its agent shows it.
Json agent_service_json(const core::Instance& instance);
Json member_json(const core::Member& member, const std::string& datacenter);

/// A JSON list of `shape(item)` for each item.
template <class Items, class Shape>
Json list_of(const Items& items, Shape shape) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(shape(item));
  return list;
}

}  // namespace stalemate::api::consul
