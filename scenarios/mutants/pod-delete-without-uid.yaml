version: 1
about: >-
  Guards against this mistake. The node agent made the final delete of a terminated pod by name
  only.
source: "kubernetes/kubernetes#25224"
catches-mutants: [pod-delete-without-uid]
world:
  kubernetes: {}
steps:
  - apply-statefulset: {name: web, template: v1}
  - wait: 2s
  - duplicate: {process: kubelet, percent: 100, within: 5s}
  - apply-statefulset: {name: web, template: v2}
