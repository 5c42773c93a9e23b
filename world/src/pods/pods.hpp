// What the domains of the controllers that own pods have in common.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "domain.hpp"
#include "objects/registry.hpp"
#include "stalemate/core/pods/workload_controller.hpp"
#include "stalemate/ledger/objects.hpp"
#include "stalemate/ledger/pod_owners.hpp"
#include "stalemate/records/pods.hpp"

namespace stalemate::world {

inline constexpr const char* pods_subsystem = "pods";
inline constexpr const char* replicasets_subsystem = "replicasets";

/// Adds the verbs for pods, and what the functions below need. Adding them again does nothing.
/// Throws std::invalid_argument unless the world has StatefulSets, which bring the kubelet.
void add_pod_control(Objects& objects);
void declare_pod_verbs(sim::WorldType& world);

/// The controller makes no call until the store has had an object of `kind`, or a fault has named
/// it. So a run that does not use it pays next to nothing for it.
void add_controller_on_demand(Objects& objects, ControllerType type, std::string_view kind,
                              core::StartController* start);
void add_demand_part(sim::WorldType& world);

/// The delays that a run's objects ask their controllers for. `settle` lets those pass that would
/// end in its quiet window.
struct Timers {
  /// For how many seconds rollouts may wait for pods to count as available.
  std::int64_t waits = 0;
  /// In seconds: the deadlines that may start while the world settles.
  std::set<std::int64_t> lengths;
  /// How many seconds the deadlines have left that are running.
  std::set<std::int64_t> left;

  void add_deadline(Stage& stage, std::string_view controller, std::optional<WallTime> since,
                    std::int64_t seconds);
};
using ListTimers = void (*)(Stage&, Timers&);
void add_timers(sim::WorldType& world, ListTimers list);
void add_timers_part(sim::WorldType& world);

/// Adds a domain's share of the ledger to each run that has an object store, and its checks.
template <class DomainLedger>
void add_controller_checks(sim::WorldType& world, const char* controller,
                           std::span<const invariants::CheckerType> checks,
                           void (*add_rules)(Address, ledger::ObjectLedger&)) {
  world.build.emplace_back([=](const Value& setup, Stage& stage) {
    if (!setup[kubernetes_feature].given()) return;
    auto& own = ledger_of(stage).add<DomainLedger>();
    own.controller = stage.address(controller);
    own.clock = [&host = stage.simulation().host(own.controller)] { return host.wall_time(); };
    add_rules(own.controller, ledger_of(stage).get<ledger::ObjectLedger>());
  });
  add_checks<DomainLedger>(world, checks);
}

/// A template with one label and one container, as an API server would complete it.
core::PodTemplate plain_template(std::string_view label, const std::string& value,
                                 const std::string& image,
                                 std::string_view restart_policy = "Always");
/// Gives it the step's `template` as its image, if the step has one. All its other fields stay.
void take_image(const Value& args, core::PodTemplate& pod_template);
void take_count(const Value& args, std::string_view key, int& field);
/// In whole seconds.
void take_seconds(const Value& args, std::string_view key, int& field);

Param template_param();
Param replicas_param();
Param min_ready_param();
/// A duration that must be a whole number of seconds.
Param seconds_param(std::string name, std::string doc);
Param template_column();

}  // namespace stalemate::world
