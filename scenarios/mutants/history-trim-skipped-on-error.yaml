version: 1
about: >-
  Guards against this mistake. Old revisions were trimmed as the last step of a pass, and any
  earlier error skipped that step.
source: "kubernetes/kubernetes#86097"
catches-mutants: [history-trim-skipped-on-error]
world:
  kubernetes: {}
steps:
  - fail-calls: {process: statefulset-controller, op: write, kind: Pod, outlast-settle: true}
  - apply-statefulset: {name: web, history-limit: 0}
  - apply-statefulset: {name: web, template: v2}
