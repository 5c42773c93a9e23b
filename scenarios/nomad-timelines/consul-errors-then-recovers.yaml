version: 1
about: >-
  Every Consul request fails from 1 s to 5 s; the check is critical before and passing after.
  Nomad said healthy at 8.44 s.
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
  - expect: {table: allocations, where: {health: unset}, count: 1, throughout: 7.89s}
  - wait: 1s
  - fail-calls: {process: n1-client, op: list, for: 4s}
  - wait: 1s
  - set-check: {job: web, check: c1, status: passing}
  - wait: {until: {table: allocations, where: {health: healthy}, count: 1}, within: 6.99s}
