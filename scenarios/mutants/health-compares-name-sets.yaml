version: 1
about: >-
  Guards against this mistake. Expected and listed checks are compared as sets of names, though
  names may repeat.
source: "observed on Nomad 1.3.14; the half-fix that hashicorp/nomad#15822 avoids by counting"
catches-mutants: [health-compares-name-sets]
world:
  clusters: {east: {agents: [n1]}}
steps:
  - run-job: {job: web, checks: [{name: alive}, {name: alive, owner: group}]}
  - reorder
