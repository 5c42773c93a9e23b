version: 1
about: >-
  A set is made again while the collector lags, and finds its predecessor's revision under the name
  that it wants. A controller that settles for that one is left with an update revision that names
  nothing, once the collector has caught up. The first set has no pods, whose going would cause a
  later sync.
source: observed on Kubernetes 1.34.3
catches-mutants: [revision-of-dead-owner-reused]
world:
  kubernetes: {}
steps:
  - apply-statefulset: {name: web, replicas: 0, template: v1}
  - wait: {until: {table: revisions, where: {owner: web}, count: 1}}
  - pause: {process: garbage-collector, for: 3s}
  - delete: {kind: StatefulSet, name: web}
  - apply-statefulset: {name: web, replicas: 2, template: v1}
  - wait: 3s
  - settle
  - expect: {table: revisions, where: {owner: web}, count: 1}
  - expect: {table: pods, where: {owner: web, template: v1, ready: true}, count: 2}
