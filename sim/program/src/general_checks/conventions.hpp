// What Kubernetes and its operators commonly do on purpose, although it looks like a mistake.
#pragma once

#include "general_checks/compare.hpp"

namespace stalemate::program {

/// Some object asks its controller to leave things as they are.
bool is_held_back(const Snapshot& state);

/// A rollout then rightly stops wherever it has come to.
bool has_pod_that_cannot_start(const Snapshot& state);

/// Whether pods are missing, extra or of another version beside one of their owner's that the user
/// has left unready. An owner that takes one pod at a time rightly stops wherever it has come to.
bool stops_at_unready_pod(const Differences& differences, const Snapshot& state);

/// The status of an object that the user made says that the program cannot do what it asks.
bool reports_failure(const Snapshot& state);

/// Whether this difference from a fresh start only records the way there, as an old ReplicaSet or
/// a revision number does.
bool is_history(const Difference& difference, const Snapshot& fresh);

/// Whether a finalizer's holder may have a good reason to keep this deleted object.
bool may_stay_deleted(const ObjectState& object, const Snapshot& state,
                      const std::set<std::string>& programs_finalizers);

/// The finalizers that an object carries.
std::vector<std::string> finalizers_of(const ObjectState& object);

}  // namespace stalemate::program
