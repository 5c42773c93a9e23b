version: 1
about: >-
  The check drops out of the listing for 2.5 s inside the minimum healthy time. Nomad said healthy
  at 7.88 s.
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
  - expect: {table: allocations, where: {health: unset}, count: 1, throughout: 7.33s}
  - wait: 2s
  - hide-checks: {agent: n1, check: c1, for: 2.5s}
  - wait: {until: {table: allocations, where: {health: healthy}, count: 1}, within: 6.43s}
