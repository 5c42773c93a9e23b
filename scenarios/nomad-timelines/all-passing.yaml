version: 1
about: >-
  Two checks pass from the moment they are registered. Nomad said healthy at 3.42 s.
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
        - {name: c2, service: web, owner: main, on-update: require_healthy, status: passing}
  - expect: {table: allocations, where: {health: unset}, count: 1, throughout: 2.87s}
  - wait: {until: {table: allocations, where: {health: healthy}, count: 1}, within: 3.97s}
