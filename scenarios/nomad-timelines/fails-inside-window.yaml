version: 1
about: >-
  The check turns critical inside the minimum healthy time and stays so. Nomad said unhealthy at
  11.88 s.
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
  - expect: {table: allocations, where: {health: unset}, count: 1, throughout: 11.33s}
  - wait: 2s
  - set-check: {job: web, check: c1, status: critical}
  - wait: {until: {table: allocations, where: {health: unhealthy}, count: 1}, within: 10.43s}
