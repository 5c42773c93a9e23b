version: 1
about: >-
  Guards against this mistake. The service sync returned at the first failed call, so one entry that
  always failed kept the rest of the pass from running.
source: "hashicorp/nomad#24166"
catches-mutants: [sync-aborts-on-first-error]
world:
  clusters: {east: {agents: [n1]}}
steps:
  - fail-calls: {process: n1-client, one-name: true, outlast-settle: true}
  - run-job: {job: db, checks: [{name: alive}, {name: alive, service: web}]}
