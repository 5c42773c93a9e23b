version: 1
about: >-
  Guards against this mistake. A controller adopted ownerless objects on the strength of a cached
  copy of the owner, which did not yet show that the owner was being deleted.
source: "kubernetes/kubernetes#42938"
catches-mutants: [dying-owner-readopts-orphans]
world:
  kubernetes: {}
steps:
  - apply-statefulset: {name: web}
  - stale-cache: {process: statefulset-controller, kind: StatefulSet}
  - wait: 1s
  - delete: {kind: StatefulSet, name: web, propagation: Orphan}
