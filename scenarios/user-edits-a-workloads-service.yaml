version: 1
about: >-
  A user adds a check to a workload's service. Nothing tells the client, which repairs the service at
  its next periodic sync.
world:
  clusters: {east: {agents: [n1]}}
steps:
  - run-job: {job: db, count: 2, checks: [{name: alive}]}
  - wait: 1s
  - add-check: {agent: n1, service-id: "_nomad-task-2adce051512b3426-0", check: alive, ttl: 1s}
