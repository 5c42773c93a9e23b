version: 1
about: >-
  With health_check set to task_states a critical check is not consulted. Nomad said healthy at 3
  s.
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
      health-check: task_states
      checks:
        - {name: c1, service: web, owner: main, on-update: require_healthy, status: critical}
  - expect: {table: allocations, where: {health: unset}, count: 1, throughout: 2.45s}
  - wait: {until: {table: allocations, where: {health: healthy}, count: 1}, within: 3.55s}
