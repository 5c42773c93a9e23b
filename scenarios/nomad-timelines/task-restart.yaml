version: 1
about: >-
  The task exits with 1 after 2 s and restarts about 1 s later. Nomad said healthy at 6.42 s.
source: recorded on Nomad 1.11.3
world:
  clusters:
    dc1: {agents: [n1]}
steps:
  - run-job:
      job: web
      min-healthy: 3s
      deadline: 12s
      restarts: 2
      checks:
        - {name: c1, service: web, owner: main, on-update: require_healthy, status: passing}
  - expect: {table: allocations, where: {health: unset}, count: 1, throughout: 5.87s}
  - wait: 2.01s
  - exit-task: {job: web, code: 1}
  - wait: {until: {table: allocations, where: {health: healthy}, count: 1}, within: 4.96s}
