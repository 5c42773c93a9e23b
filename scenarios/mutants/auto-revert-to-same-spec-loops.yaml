version: 1
about: >-
  Guards against this mistake. A failed deployment reverted to the last stable version without
  checking whether that was the very spec that had just failed.
source: "hashicorp/nomad#3496"
catches-mutants: [auto-revert-to-same-spec-loops]
world:
  clusters: {east: {agents: [n1]}}
steps:
  - run-job: {job: web, checks: [{name: alive}], deadline: 14s, auto-revert: true}
  - wait: 20s
  - run-job: {job: web, checks: [{name: alive}], auto-revert: true}
  - set-check: {job: web, check: alive, status: warning}
