#pragma once

#include "stalemate/records/job_spec.hpp"
#include "stalemate/runtime/result.hpp"

namespace stalemate::core {

/// Fails with `invalid` for a spec that could never be deployed.
Status validate(const JobSpec& spec);

}  // namespace stalemate::core
