version: 1
about: Every spell of failure restarts the task, until its allocation fails.
source: hashicorp/nomad#9176
world: {clusters: {dc1: {agents: [n1]}}}
steps:
  - run-job: {job: web, restarts: 2, reschedules: 0, checks: [{name: alive, owner: group, restart-after-failures: 3}]}
  - settle
  - set-check: {job: web, check: alive, status: critical}
  - wait: {until: {table: allocations, where: {failed: true}, count: 1}, within: 5m}
