#pragma once

#include "stalemate/runtime/probe_group.hpp"

/// The states of the Job controller that a campaign must reach.
namespace stalemate::core::probe {

inline ProbeGroup jobs;

inline const Probe& job_completed =
    jobs.declare("job-completed", "A Job had enough pods that succeeded.");
inline const Probe& backoff_limit_exceeded =
    jobs.declare("backoff-limit-exceeded", "A Job had too many pods that failed.");
inline const Probe& job_deadline_exceeded =
    jobs.declare("job-deadline-exceeded", "A Job ran for too long.");
inline const Probe& job_pod_withdrawn = jobs.declare(
    "job-pod-withdrawn", "A pod that a Job no longer needed was deleted without being counted.");
inline const Probe& stray_pod_let_go =
    jobs.declare("stray-pod-let-go", "A pod that no Job would count lost its finalizer.");
inline const Probe& job_expired =
    jobs.declare("job-expired", "A finished Job was deleted after its time to live.");

}  // namespace stalemate::core::probe
