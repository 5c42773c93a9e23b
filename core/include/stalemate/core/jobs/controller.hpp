#pragma once

#include "stalemate/core/pods/workload_controller.hpp"

namespace stalemate::core {

/// Runs each Job's pods until enough have succeeded or too many have failed, and counts each once.
StartController start_job_controller;

}  // namespace stalemate::core
