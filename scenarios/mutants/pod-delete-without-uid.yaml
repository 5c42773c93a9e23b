version: 1
about: >-
  Guards against this mistake. The node agent made the final delete of a terminated pod by name
  only.
source: "kubernetes/kubernetes#25224"
catches-mutants: [pod-delete-without-uid]
world:
  kubernetes: {}
steps:
  - apply-statefulset: {name: web, template: v2}
  - apply-statefulset: {name: web, template: v1}
  - duplicate
