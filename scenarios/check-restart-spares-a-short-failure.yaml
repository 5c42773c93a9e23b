version: 1
about: A check that recovers in time restarts nothing. One that does not restarts its own task, and no other.
world:
  clusters: {dc1: {agents: [n1]}}
steps:
  - run-job: {job: web, tasks: [main, side], checks: [{name: alive, owner: side, restart-after-failures: 3}]}
  - settle
  - set-check: {job: web, check: alive, status: critical}
  - wait: 1500ms
  - set-check: {job: web, check: alive, status: passing}
  - wait: 10s
  - expect: {table: tasks, where: {exits: 0}, count: 2}
  - set-check: {job: web, check: alive, status: critical}
  - wait: {until: {table: tasks, where: {task: side, exits: 1}, count: 1}, within: 6s}
  - set-check: {job: web, check: alive, status: passing}
  - settle
  - expect: {table: tasks, where: {task: main, exits: 0}, count: 1}
  - expect: {table: tasks, where: {task: side, exits: 1}, count: 1}
