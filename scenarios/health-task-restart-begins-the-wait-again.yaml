version: 1
about: A restart is no failure, but the minimum healthy time starts over. A task with no restart left fails at once.
world:
  clusters:
    dc1: {agents: [n1]}
steps:
  - run-job: {job: web, restarts: 1, min-healthy: 3s, deadline: 20s, checks: [{name: alive}]}
  - run-job: {job: db, restarts: 0, min-healthy: 3s, deadline: 20s}
  - wait: 2s
  - exit-task: {job: web}
  - exit-task: {job: db}
  - wait: {until: {table: allocations, where: {job: db, health: unhealthy, failed: true}, count: 1}, within: 1s}
  - expect: {table: allocations, where: {job: web, health: unset}, count: 1, throughout: 3900ms}
  - wait: {until: {table: allocations, where: {job: web, health: healthy}, count: 1}, within: 5s}
