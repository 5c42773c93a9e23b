#pragma once

#include "catalog/clusters.hpp"
#include "stalemate/ledger/workloads.hpp"
#include "stalemate/records/workloads.hpp"

namespace stalemate::world {

/// What users have submitted, whether or not it arrived.
class WorkloadsPart : public sim::Part {
 public:
  Duration settle_bound() const override;
  Duration quiet_window() const override;

  void note(const std::string& cluster, const core::JobSpec& spec);
  /// Of every version.
  const std::vector<core::GroupSpec>& groups_of(const std::string& cluster,
                                                const core::FullName& job) {
    return jobs_[{cluster, job}].groups;
  }

 private:
  struct Submitted {
    std::vector<core::GroupSpec> groups;
    int most_allocations = 0;
    int least_parallel = std::numeric_limits<std::int16_t>::max();
    /// Of an allocation's deadline, and its lifecycle tasks end to end.
    Duration longest_turn{};
    Duration longest_wait{};
    /// How long a check that fails for good takes to use up an allocation's restarts.
    Duration longest_failing{};
    /// The greatest limit that is one, and the longest delay.
    int most_reschedules = 2;
    Duration longest_delay{};
    bool reverts = false;
  };

  std::map<std::pair<std::string, core::FullName>, Submitted> jobs_;
  Duration longest_deployment_{};
};

core::Defects workload_defects(const Stage& stage);
void add_workload_checks(sim::WorldType& world);
void declare_workloads(sim::WorldType& world);

// Its pieces.
void declare_job_verbs(sim::WorldType& world);
void declare_registration_faults(sim::WorldType& world);
void declare_workload_tables(sim::WorldType& world);

inline Param workload_check_param(std::string name, std::string doc) {
  return param::text(std::move(name), std::move(doc))
      .pool({"alive", "ready", "${NOMAD_TASK_NAME}-${NOMAD_JOB_NAME}"});
}

inline std::string client_name(const std::string& agent) {
  return agent + "-client";
}

}  // namespace stalemate::world
