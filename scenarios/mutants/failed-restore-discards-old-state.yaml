version: 1
about: >-
  Guards against this mistake. Restore gave up the live store before the snapshot had been read to
  the end.
source: "hashicorp/consul#2675"
catches-mutants: [failed-restore-discards-old-state]
world:
  clusters: {east: {}}
steps:
  - save-snapshot: {as: backup}
  - restore-snapshot: {from: backup, corrupt: 1, answer: refused}
