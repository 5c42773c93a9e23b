version: 1
about: >-
  Guards against this mistake. After a client restart, the sync loop removed every scheduler-made
  service it did not know, before the running tasks had been restored and had declared theirs.
source: "hashicorp/nomad#5837"
catches-mutants: [sweep-before-restore-finishes]
world:
  clusters: {east: {agents: [n1]}}
steps:
  - run-job: {job: web, checks: [{name: alive}]}
  - crash: {process: n1-client, after: {process: server-0}}
