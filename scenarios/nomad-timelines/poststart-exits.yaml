version: 1
about: >-
  A poststart task exits with 0 after 2 s, which restarts the task timer. Nomad said healthy at
  5.11 s.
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
      lifecycle-tasks: [{hook: poststart, name: post, runs-for: 2.01s}]
  - expect: {table: allocations, where: {health: unset}, count: 1, throughout: 4.56s}
  - wait: {until: {table: allocations, where: {health: healthy}, count: 1}, within: 5.66s}
