#pragma once

#include <string>
#include <vector>

#include "shrink/shape.hpp"
#include "stalemate/fuzz/symptom.hpp"
#include "stalemate/sim/runner/wire.hpp"

namespace stalemate::fuzz {

/// One failure of one run.
struct FailureReport {
  Failure failure;
  /// Those that its plan went through as it was shrunk, from the first to the last.
  std::vector<Shape> shapes;
  /// Empty if the worker knew that the parent has no use for it.
  std::string scenario_text;
  std::uint64_t steps = 0;
};

/// What a worker tells its parent about one run.
struct RunReport {
  std::uint64_t run = 0;
  std::uint64_t events = 0;
  std::uint64_t steps = 0;
  double simulated_s = 0;
  double search_cpu_s = 0;
  // Indexes into the world's probes, invariants and verbs.
  std::vector<std::size_t> probes;
  std::vector<std::size_t> premises;
  std::vector<std::size_t> faults;
  bool judged = false;
  bool served = false;
  bool has_faults = false;
  bool inconclusive = false;
  bool twin_compared = false;
  bool repeated = false;
  /// Given for a worker's first few inconclusive runs.
  std::string inconclusive_text;
  std::vector<FailureReport> failures;
  std::optional<sim::ProgramRun> program;
  std::set<std::string> remarks;
};

STALEMATE_WIRE(Symptom, invariant, what)
STALEMATE_WIRE(Failure, symptom, message)
STALEMATE_WIRE(Shape, hash, bits)
STALEMATE_WIRE(FailureReport, failure, shapes, scenario_text, steps)
STALEMATE_WIRE(RunReport, run, events, steps, simulated_s, search_cpu_s, probes, premises, faults,
               judged, served, has_faults, inconclusive, twin_compared, repeated, inconclusive_text,
               failures, program, remarks)

}  // namespace stalemate::fuzz
