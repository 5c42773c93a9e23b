#pragma once

#include "stalemate/sim/world_type.hpp"

namespace stalemate::toy {

/// The lease service as a world, made with nothing but the simulator's public interface. Tests of
/// the harness use it, so that they stay quick and do not depend on the control plane.
///
///     world:      {workers: 2}
///     processes:  server, observer, worker-0, worker-1, ...
///     verbs:      want, drop: {worker, lease};  stamp: {worker, name}
///     tables:     claims, observed: {lease, worker};  stamps: {order, name, second}
///     subsystems: leases, stamps
///     defects:    server-forgets-grants breaks one-holder (two wants and a crash of the server);
///                 observer-never-reconnects breaks observer-agrees (a broken stream, then a want)
const sim::WorldType& lease_world();

/// The same, for a test to add to.
sim::WorldType make_lease_world();

}  // namespace stalemate::toy
