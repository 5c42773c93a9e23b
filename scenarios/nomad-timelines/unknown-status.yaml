version: 1
about: >-
  The agent reports a status that is none of passing, warning and critical. Nomad said healthy at
  3.43 s.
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
      checks:
        - {name: c1, service: web, owner: main, on-update: require_healthy, status: maintenance}
  - expect: {table: allocations, where: {health: unset}, count: 1, throughout: 2.88s}
  - wait: {until: {table: allocations, where: {health: healthy}, count: 1}, within: 3.98s}
