version: 1
about: >-
  The task exits with 0 after 2 s and has no restart attempts. Nomad said unhealthy at 2.01 s.
source: recorded on Nomad 1.11.3
world:
  clusters:
    dc1: {agents: [n1]}
steps:
  - run-job:
      job: web
      min-healthy: 3s
      deadline: 12s
      restarts: 0
  - expect: {table: allocations, where: {health: unset}, count: 1, throughout: 1.46s}
  - wait: 2s
  - exit-task: {job: web, code: 0}
  - wait: {until: {table: allocations, where: {health: unhealthy}, count: 1}, within: 0.56s}
