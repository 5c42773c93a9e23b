version: 1
about: >-
  No checks are declared, so only the task timer counts. Nomad said healthy at 3 s.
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
  - expect: {table: allocations, where: {health: unset}, count: 1, throughout: 2.45s}
  - wait: {until: {table: allocations, where: {health: healthy}, count: 1}, within: 3.55s}
