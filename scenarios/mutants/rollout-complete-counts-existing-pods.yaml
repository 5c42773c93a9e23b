version: 1
about: >-
  Guards against this mistake. A rollout counted as complete when all existing pods were updated and
  ready, instead of all wanted replicas.
source: "kubernetes/kubernetes#120731"
catches-mutants: [rollout-complete-counts-existing-pods]
world:
  kubernetes: {}
steps:
  - apply-statefulset: {name: web}
  - fail-calls: {process: api-server, kind: Pod}
  - wait: 1s
  - apply-statefulset: {name: web, template: v2}
