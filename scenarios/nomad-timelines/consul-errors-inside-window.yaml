version: 1
about: >-
  Consul fails for good after the check timer is armed, and the check turns critical unseen. Nomad
  said healthy at 3.45 s. That breaks verdicts-justified, so the core departs from it, and says
  unhealthy at the deadline.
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
        - {name: c1, service: web, owner: main, on-update: require_healthy, status: passing}
  - expect: {table: allocations, where: {health: unset}, count: 1, throughout: 11.45s}
  - wait: 1.5s
  - fail-calls: {process: n1-client, op: list}
  - wait: 0.5s
  - set-check: {job: web, check: c1, status: critical}
  - wait: {until: {table: allocations, where: {health: unhealthy}, count: 1}, within: 10.55s}
