#include "balancers/service_allocation.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "objects/field_errors.hpp"
#include "stalemate/core/objects/object_store.hpp"
#include "stalemate/records/balancers.hpp"
#include "stalemate/runtime/hash.hpp"

namespace stalemate::core {
namespace {

using Use = Reservation::Use;

/// Its first few values are left for clients to choose.
struct ValueRange {
  std::uint32_t first;
  std::uint32_t size;
  std::uint32_t left_to_clients;
};
/// 10.96.0.0/12, without its last address.
constexpr ValueRange cluster_ip_range{0x0A60'0000, (1U << 20U) - 1, 257};
constexpr ValueRange node_port_range{30'000, 2768, 86};

bool allocates_node_ports(const ServiceSpec& spec) {
  if (spec.type != ServiceType::load_balancer) return spec.type == ServiceType::node_port;
  return spec.remainder.text().empty() || member_of(manifest::from_json_text(spec.remainder),
                                                    "allocateLoadBalancerNodePorts") != false;
}

bool is_needed(const Reservation& reservation, const ServiceSpec& spec) {
  if (reservation.use == Use::cluster_ip) return spec.has_cluster_ip();
  if (reservation.use == Use::health_check_port) return spec.has_health_port();
  return spec.type != ServiceType::cluster_ip && reservation.index < spec.ports.size();
}

std::string reservation_path(const Reservation& reservation) {
  if (reservation.use == Use::node_port)
    return item_path("spec.ports", reservation.index) + ".nodePort";
  return reservation.use == Use::cluster_ip ? "spec.clusterIPs" : "spec.healthCheckNodePort";
}

class ServiceAllocator {
 public:
  ServiceAllocator(Object& service, const ObjectsByName& peers)
      : service_(service), peers_(peers) {}

  void check_choice(const Reservation& chosen) {
    const bool is_address = chosen.use == Use::cluster_ip;
    if (!is_address && chosen.value - node_port_range.first >= node_port_range.size) {
      errors_.invalid(
          reservation_path(chosen), chosen.value,
          "provided port is not in the valid range. The range of valid ports is 30000-32767");
    } else if (is_taken(peers_, service_.key.name, chosen.value)) {
      errors_.invalid(
          reservation_path(chosen),
          is_address ? manifest::Json(ipv4_text(chosen.value)) : manifest::Json(chosen.value),
          fmt::format("provided {} is already allocated", is_address ? "IP" : "port"));
    }
  }

  /// `preferred` is zero for any value.
  void provide(Use use, std::size_t index = 0, std::uint32_t preferred = 0) {
    if (reserved_by(service_, use, index) != 0) return;
    Reservation reservation{use, static_cast<std::uint16_t>(index), preferred};
    if (preferred == 0)
      reservation.value = free_value(use == Use::cluster_ip ? cluster_ip_range : node_port_range);
    if (reservation.value == 0)
      return errors_.forbidden(reservation_path(reservation), "the range is full");
    service_.reservations.push_back(reservation);
  }

  Status finish() {
    std::ranges::sort(service_.reservations);
    return errors_.status(service_);
  }

 private:
  /// The search starts where the UID and the version point, so it draws no random number. Zero if
  /// none is free.
  std::uint32_t free_value(const ValueRange& range) const {
    const std::uint32_t count = range.size - range.left_to_clients;
    const std::uint64_t start = mix(static_cast<std::uint64_t>(service_.uid) + service_.version,
                                    service_.reservations.size()) %
                                count;
    const auto value_at = [&](std::uint32_t step) {
      return range.first + range.left_to_clients +
             static_cast<std::uint32_t>((start + step) % count);
    };
    if (std::ranges::count(service_.reservations, value_at(0), &Reservation::value) == 0 &&
        !is_taken(peers_, service_.key.name, value_at(0)))
      return value_at(0);
    std::set<std::uint32_t> taken;
    for (const Reservation& own : service_.reservations) taken.insert(own.value);
    for (const auto& [name, peer] : peers_) {
      for (const Reservation& held : peer->reservations) taken.insert(held.value);
    }
    for (std::uint32_t step = 0; step < count; ++step) {
      if (!taken.contains(value_at(step))) return value_at(step);
    }
    return 0;
  }

  Object& service_;
  const ObjectsByName& peers_;
  FieldErrors errors_;
};

}  // namespace

std::uint32_t reserved_by(const Object& service, Use use, std::size_t index) {
  for (const Reservation& reservation : service.reservations) {
    if (reservation.use == use && reservation.index == index) return reservation.value;
  }
  return 0;
}

std::string ipv4_text(std::uint32_t address) {
  return fmt::format("{}.{}.{}.{}", address >> 24U, address >> 16U & 255U, address >> 8U & 255U,
                     address & 255U);
}

Status allocate_for_service(Object& service, const Object* stored, const ObjectsByName& peers) {
  if (stored != nullptr && stored->spec == service.spec &&
      stored->reservations == service.reservations)
    return Done{};
  const auto& spec = service.spec.as<ServiceSpec>();
  std::erase_if(service.reservations,
                [&](const Reservation& held) { return !is_needed(held, spec); });
  ServiceAllocator allocator(service, peers);
  for (const Reservation& chosen : service.reservations) {
    if (stored == nullptr ||
        std::ranges::count(stored->reservations, chosen.value, &Reservation::value) == 0)
      allocator.check_choice(chosen);
  }
  if (spec.has_cluster_ip()) allocator.provide(Use::cluster_ip);
  const std::size_t exposed = allocates_node_ports(spec) ? spec.ports.size() : 0;
  for (std::size_t i = 0; i < exposed; ++i) {
    // In a new Service, two protocols on one port share a node port.
    const auto twin = std::ranges::find(spec.ports, spec.ports[i]) - spec.ports.begin();
    allocator.provide(Use::node_port, i,
                      stored == nullptr ? reserved_by(service, Use::node_port, twin) : 0);
  }
  if (spec.has_health_port()) allocator.provide(Use::health_check_port);
  return allocator.finish();
}

}  // namespace stalemate::core
