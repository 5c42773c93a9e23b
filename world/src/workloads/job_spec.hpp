#pragma once

#include "workloads/workloads.hpp"

// The keys of `run-job`, and the spec that they stand for.
namespace stalemate::world {

std::vector<Param> job_spec_params();
core::JobSpec job_spec_in(const Value& args);

inline core::FullName job_in(const Value& args) {
  return {args["namespace"].text(), args["job"].text()};
}

}  // namespace stalemate::world
