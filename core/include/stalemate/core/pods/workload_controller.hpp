#pragma once

#include <memory>
#include <vector>

#include "stalemate/records/objects.hpp"
#include "stalemate/runtime/process.hpp"

namespace stalemate::core {

/// A running controller. It stops when this is destroyed.
class WorkloadController {
 public:
  virtual ~WorkloadController() = default;
  virtual std::vector<const ObjectCache*> caches() const = 0;
};

using StartController = std::unique_ptr<WorkloadController>(Process& process,
                                                            std::vector<Address> api_servers);

}  // namespace stalemate::core
