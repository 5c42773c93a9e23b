#pragma once

#include "stalemate/core/pods/workload_controller.hpp"

namespace stalemate::core {

/// Keeps a deleted claim until no pod uses it. If it `provisions`, it also reports claims bound.
std::unique_ptr<WorkloadController> start_volume_controller(Process& process,
                                                            std::vector<Address> api_servers,
                                                            bool provisions);

}  // namespace stalemate::core
