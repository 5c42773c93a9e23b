#pragma once

#include <array>

#include "stalemate/records/objects.hpp"

namespace stalemate::core {

inline constexpr std::string_view service_kind = "Service";
inline constexpr std::string_view balancer_finalizer =
    "service.kubernetes.io/load-balancer-cleanup";
inline constexpr std::string_view drain_finalizer = "stalemate.example/drain";

enum class ServiceType : std::uint8_t { cluster_ip, load_balancer, node_port };
constexpr auto names_of(ServiceType /*tag*/) {
  return std::to_array<std::string_view>({"ClusterIP", "LoadBalancer", "NodePort"});
}

enum class TrafficPolicy : std::uint8_t { cluster, local };
constexpr auto names_of(TrafficPolicy /*tag*/) {
  return std::to_array<std::string_view>({"Cluster", "Local"});
}

struct ServiceSpec {
  ServiceType type = ServiceType::cluster_ip;
  bool internal = false;
  TrafficPolicy traffic_policy = TrafficPolicy::cluster;
  std::vector<int> ports;
  /// "None" for a headless Service, and else empty. An address is one of the object's reservations.
  std::string cluster_ip;
  /// Its manifest has the type ExternalName. That counts only while `type` is `cluster_ip`.
  bool external_name = false;
  /// Here and in the status, as in Object: the fields that are not modelled.
  JsonText remainder;

  bool operator==(const ServiceSpec&) const = default;
  bool is_alias() const { return external_name && type == ServiceType::cluster_ip; }
  bool has_cluster_ip() const { return cluster_ip.empty() && !is_alias(); }
  bool has_health_port() const {
    return type == ServiceType::load_balancer && traffic_policy == TrafficPolicy::local;
  }
  std::string describe() const;
};

/// In the order of building: a part uses only parts of earlier types.
enum class CloudType : std::uint8_t {
  address,
  firewall,
  health_check,
  target_pool,
  backend_service,
  forwarding_rule,
};
constexpr auto names_of(CloudType /*tag*/) {
  return std::to_array<std::string_view>(
      {"address", "firewall", "health-check", "target-pool", "backend-service", "forwarding-rule"});
}

struct CloudKey {
  CloudType type = CloudType::address;
  std::string name;

  auto operator<=>(const CloudKey&) const = default;
  std::string text() const;
};

/// One part of a load balancer.
struct CloudResource {
  static constexpr std::string_view table = "cloud-resources";

  CloudKey key;
  /// The Service that it was built for. Both are empty for a part that Services share.
  Uid owner{};
  FullName service;
  /// The cloud refuses to delete these while this exists.
  std::vector<CloudKey> uses;
  std::vector<int> ports;

  bool operator==(const CloudResource&) const = default;
  bool shared() const { return owner == Uid{}; }
  std::string key_text() const { return key.text(); }
  std::string describe() const;
};

using CloudResources = std::map<CloudKey, CloudResource>;

struct ServiceStatus {
  std::string ingress;
  /// Every part that may exist for this Service, written before the part is built.
  std::set<CloudKey> recorded;
  JsonText remainder;

  bool operator==(const ServiceStatus&) const = default;
  std::string describe() const;
};

}  // namespace stalemate::core
