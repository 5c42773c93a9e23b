#pragma once

#include <functional>
#include <string>
#include <vector>

#include "stalemate/ledger/balancers.hpp"
#include "stalemate/ledger/catalog.hpp"
#include "stalemate/ledger/objects.hpp"
#include "stalemate/ledger/statefulsets.hpp"
#include "stalemate/ledger/workloads.hpp"
#include "stalemate/world/ledger_part.hpp"
#include "stalemate/world/objects.hpp"

namespace stalemate::test {

using Tampering = std::function<void(sim::Stage&)>;

/// One way to break one invariant. Its scenario must be clean as it is, and must break the
/// invariant once the defect is on, or once its `tamper` step does something.
struct Breach {
  std::string invariant;
  /// The violation's own words.
  std::string what;
  /// Lacks only its `version` line.
  std::string scenario;
  Tampering tamper;
  std::string defect;
  /// Tells it from another breach with the same words.
  std::string variant;
};

std::vector<Breach> object_breaches();
std::vector<Breach> pod_owner_breaches();
std::vector<Breach> catalog_breaches();
std::vector<Breach> workload_breaches();

/// Stops a process for good. Unlike a fault, this gives the checkers no excuse to make.
inline Tampering kill_process(std::string process) {
  return [process](sim::Stage& stage) { stage.host(process).crash(); };
}

/// Leaves a process up, with its memory, but deaf for good.
inline Tampering freeze_process(std::string process) {
  return [process](sim::Stage& stage) { stage.host(process).pause(); };
}

template <class Request>
Task<> send_after(Process& process, Duration delay, Address to, Request request) {
  co_await process.sleep(delay);
  std::ignore = co_await process.call(to, std::move(request));
}

/// Has `process` send a request that it never would.
template <class Request>
void go_rogue(sim::Stage& stage, std::string_view process, std::string_view to, Request request,
              Duration delay = 0s) {
  Process& rogue = *stage.host(process).process();
  rogue.spawn(send_after(rogue, delay, stage.address(to), std::move(request)));
  rogue.run_ready();
}

/// The ledger's views are read-only, but what they show is not.
template <class State>
State& writable(const State& state) {
  return const_cast<State&>(state);
}

}  // namespace stalemate::test
