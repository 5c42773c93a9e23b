// The changes that a node makes to a pod's status.
#pragma once

#include <array>

#include "stalemate/records/object_requests.hpp"
#include "stalemate/records/pods.hpp"

namespace stalemate::core {

enum class PodState : std::uint8_t { ready, unready, succeeded, failed };
constexpr auto names_of(PodState /*tag*/) {
  return std::to_array<std::string_view>({"ready", "unready", "succeeded", "failed"});
}

/// Gives a pod that is still pending a node and an address. If it `runs`, it is ready too.
RewriteObject start_pod(const Object& pod, bool runs, WallTime now);
/// It fails with `conflict` for a pod that has ended in another way.
RewriteObject set_pod_state(const Object& pod, PodState state, WallTime now);

}  // namespace stalemate::core
