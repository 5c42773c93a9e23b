version: 1
about: >-
  Guards against this mistake. A flag guards against deregistering group services twice. A restart
  deregistered them, setting the flag, and registered them again without clearing it.
source: "hashicorp/nomad#16905"
catches-mutants: [deregistered-flag-survives-restart]
world:
  clusters: {east: {agents: [n1]}}
steps:
  - run-job: {job: web, checks: [{name: alive, owner: group}]}
  - restart-job: {job: web}
  - run-job: {job: web, checks: [{name: alive}]}
