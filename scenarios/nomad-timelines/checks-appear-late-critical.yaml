version: 1
about: >-
  The agent omits the check for 5 s, then lists it as critical for good. Nomad said unhealthy at
  11.94 s.
source: recorded on Nomad 1.11.3
world:
  clusters:
    dc1: {agents: [n1]}
steps:
  - hide-checks: {agent: n1, check: c1, for: 5s}
  - run-job:
      job: web
      min-healthy: 3s
      deadline: 12s
      restarts: 0
      checks:
        - {name: c1, service: web, owner: main, on-update: require_healthy, status: critical}
  - expect: {table: allocations, where: {health: unset}, count: 1, throughout: 11.39s}
  - wait: {until: {table: allocations, where: {health: unhealthy}, count: 1}, within: 12.49s}
