version: 1
about: >-
  The witness of this mistake. A restarted client decided whether to run an allocation's tasks by
  the server's wish alone. It started tasks of an allocation that had already ended on that client.
source: "hashicorp/nomad#5890"
world:
  clusters: {east: {agents: [n1]}}
steps:
  - run-job: {job: web, tasks: [main, helper], restarts: 0, reschedules: 0}
  - wait: 20s
  - exit-task: {job: web, task: main}
  - wait: 5s
  - expect: {table: tasks, where: {job: web}, count: 0, throughout: 10s}
  - crash: {process: n1-client, for: 1s}
  - wait: 10s
