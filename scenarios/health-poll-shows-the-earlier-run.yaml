version: 1
about: >-
  A client wakes from a pause to an overdue poll and a task's exit. Under this seed the poll reaches the
  agent just before the old service is removed, and is answered after the task has started again.
seed: 842763
world:
  clusters: {east: {agents: [n1]}}
steps:
  - run-job: {job: web, checks: [{name: alive}]}
  - wait: 1s
  - exit-task: {job: web}
  - pause: {process: n1-client}
  - wait: 1s
  - settle
  - expect: {table: allocations, where: {health: healthy}, count: 1}
