version: 1
about: >-
  Consul fails for good before any passing poll. Nomad said unhealthy at 11.9 s.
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
        - {name: c1, service: web, owner: main, on-update: require_healthy, status: critical}
  - expect: {table: allocations, where: {health: unset}, count: 1, throughout: 11.35s}
  - wait: 1s
  - fail-calls: {process: n1-client, op: list}
  - wait: 1s
  - set-check: {job: web, check: c1, status: passing}
  - wait: {until: {table: allocations, where: {health: unhealthy}, count: 1}, within: 10.45s}
