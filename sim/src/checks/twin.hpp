#pragma once

#include <set>
#include <string>
#include <vector>

#include "checks/table_state.hpp"
#include "stalemate/sim/run.hpp"

namespace stalemate::sim {

/// The oracle that needs no invariant: faults may slow a control plane down, but must not change
/// where it ends up. It runs a plan's requests without its faults, and compares the tables at rest.
class Twin {
 public:
  Twin(const WorldType& world, const Plan& plan, const RunOptions& options)
      : world_(world), plan_(plan), options_(options) {}

  /// The plan's own run, with the caller's options.
  RunResult run_with_faults();
  /// Gives that run its verdict, and an alarm if there is one.
  void judge(RunResult& result) const;

 private:
  struct Sight {
    bool nothing_in_flight = false;
    TableStates tables;
  };
  struct Observation {
    RunResult result;
    /// It came to rest with no fault left on, and each request was served once.
    bool comparable = false;
    /// A hash of the user's calls, their answers, and whether each added, changed or removed. One
    /// `ok` may stand for a create, or for an edit of what a controller is about to remove.
    std::uint64_t dialogue = 0;
    TableStates at_rest;
    /// These two only on a close look.
    std::vector<Sight> before_requests;
    std::set<std::string> record_keys;
  };

  Observation observe(const Plan& plan, RunOptions options, bool closely) const;
  Observation observe_again(const Plan& plan, bool closely) const;
  bool applies() const;
  bool answered_alike(const Observation& twin) const;
  bool same_answer_tables(const TableStates& one, const TableStates& other) const;
  /// For a run that ends in another state than its first twin.
  void look_closely(const Plan& fault_free, RunResult& result) const;

  const WorldType& world_;
  const Plan& plan_;
  const RunOptions& options_;
  Observation faulty_;
};

}  // namespace stalemate::sim
