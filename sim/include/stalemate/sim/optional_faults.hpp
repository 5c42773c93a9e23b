#pragma once

// The faults that a world has only if it asks for them, so that no other world spends runs on them.
#include <vector>

#include "stalemate/sim/kernel/disk_file.hpp"
#include "stalemate/sim/world_type.hpp"

namespace stalemate::sim {

/// Adds `cut-power`, `slow-disk`, `fail-disk` and `fill-disk`, and the key `unsynced` of `crash`,
/// unless the world has them. WorldType::add_process calls it for a process that has a disk.
void add_disk_faults(WorldType& world);

/// Adds those and `corrupt-disk`. Campaigns draw the kinds of damage that are given here, and a
/// scenario may name any. Throws std::invalid_argument if none is given.
void allow_corruption(WorldType& world, const std::vector<Damage>& drawn = {
                                            Damage::bit, Damage::zeros, Damage::tail});

/// Adds `upgrade` and the table `versions`, unless the world has them. WorldType::add_process calls
/// it for a process that has versions.
void add_upgrades(WorldType& world);

/// Lets `take-path` name this path. Throws std::invalid_argument if its name is empty or taken.
void add_rare_path(WorldType& world, const RarePath& path);

}  // namespace stalemate::sim
