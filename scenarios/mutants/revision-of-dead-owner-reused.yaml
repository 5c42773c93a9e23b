version: 1
about: >-
  Guards against this mistake. After AlreadyExists, a revision with equal data is used although a
  deleted set owns it, and no revision event triggers a sync.
source: "observed on Kubernetes 1.34.3"
catches-mutants: [revision-of-dead-owner-reused]
world:
  kubernetes: {}
steps:
  - apply-statefulset: {name: web}
  - settle
  - delete-revision: {statefulset: web, template: v1}
