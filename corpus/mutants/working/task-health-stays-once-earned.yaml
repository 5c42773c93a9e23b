version: 1
about: >-
  The witness of this mistake. Once the tasks had run for the minimum healthy time, they counted as
  healthy for good. A task could restart while the checks were still awaited, and the allocation was
  called healthy all the same.
source: "hashicorp/nomad#7383"
world:
  clusters: {east: {agents: [n1]}}
steps:
  - run-job: {job: web, min-healthy: 10s, checks: [{name: alive, owner: group, status: critical}]}
  - wait: 12s
  - set-check: {job: web, check: alive, status: passing}
  - wait: 8s
  - exit-task: {job: web}
  - wait: 5s
  - expect: {table: allocations, where: {health: unset}, count: 1}
