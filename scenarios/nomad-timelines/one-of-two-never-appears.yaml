version: 1
about: >-
  One check passes and the other is never listed. Nomad said unhealthy at 11.92 s.
source: recorded on Nomad 1.11.3
world:
  clusters:
    dc1: {agents: [n1]}
steps:
  - hide-checks: {agent: n1, check: c2}
  - run-job:
      job: web
      min-healthy: 3s
      deadline: 12s
      restarts: 0
      checks:
        - {name: c1, service: web, owner: main, on-update: require_healthy, status: passing}
        - {name: c2, service: web, owner: main, on-update: require_healthy, status: passing}
  - expect: {table: allocations, where: {health: unset}, count: 1, throughout: 11.37s}
  - wait: {until: {table: allocations, where: {health: unhealthy}, count: 1}, within: 12.47s}
