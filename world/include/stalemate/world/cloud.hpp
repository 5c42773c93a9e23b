#pragma once

#include <string>
#include <vector>

#include "stalemate/records/balancers.hpp"
#include "stalemate/sim/stage.hpp"
#include "stalemate/sim/world_type.hpp"

namespace stalemate::world {

/// The process `cloud`, which answers the requests of core/balancers/cloud_api.hpp, and the table
/// `cloud-resources`. The last two are as in sim::ProcessType.
void add_cloud(sim::WorldType& world, const std::string& subsystem = {},
               const std::string& needs = {});

/// Those of a client that lists, creates and deletes resources of these types; by default, of all.
std::vector<sim::CallPattern> cloud_calls(std::vector<core::CloudType> types = {});

/// What really exists, for tables and invariants.
const core::CloudResources& cloud_resources(const sim::Stage& stage);

}  // namespace stalemate::world
