// The rules of the built-in kinds that run pods, or that pods need.
#pragma once

#include "stalemate/core/objects/kind.hpp"

namespace stalemate::core {

void add_pod_rules(Kind& kind);
void add_node_rules(Kind& kind);
void add_claim_rules(Kind& kind);
void add_daemon_set_rules(Kind& kind);
void add_replica_set_rules(Kind& kind);
void add_deployment_rules(Kind& kind);
void add_stateful_set_rules(Kind& kind);
void add_revision_rules(Kind& kind);
void add_job_rules(Kind& kind);
void add_cron_job_rules(Kind& kind);

}  // namespace stalemate::core
