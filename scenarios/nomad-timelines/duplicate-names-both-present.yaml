version: 1
about: >-
  Two services each have a check named alive and both pass. Nomad said healthy at 3.31 s.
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
        - {name: alive, service: web, owner: main, on-update: require_healthy, status: passing}
        - {name: alive, service: api, owner: main, on-update: require_healthy, status: passing}
  - expect: {table: allocations, where: {health: unset}, count: 1, throughout: 2.76s}
  - wait: {until: {table: allocations, where: {health: healthy}, count: 1}, within: 3.86s}
