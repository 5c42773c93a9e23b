version: 1
about: >-
  A warning under require_healthy. Nomad said unhealthy at 11.89 s.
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
        - {name: c1, service: web, owner: main, on-update: require_healthy, status: warning}
  - expect: {table: allocations, where: {health: unset}, count: 1, throughout: 11.34s}
  - wait: {until: {table: allocations, where: {health: unhealthy}, count: 1}, within: 12.44s}
