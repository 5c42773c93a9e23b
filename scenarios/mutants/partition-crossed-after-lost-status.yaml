version: 1
about: >-
  A pod below the partition comes back at the old template, although the set's first status write
  failed and the template changed before another could succeed.
source: observed on Kubernetes 1.34.3
catches-mutants: [partition-crossed-after-lost-status]
world:
  kubernetes: {}
steps:
  - fail-calls: {process: statefulset-controller, op: update-status, for: 1s}
  - apply-statefulset: {name: db, replicas: 1, template: v1, partition: 1}
  - wait: {until: {table: pods, where: {ready: true}, count: 1}, within: 5s}
  - apply-statefulset: {name: db, template: v2}
  - wait: 4s
  - delete: {kind: Pod, name: db-0}
  - settle
  - expect: {table: pods, where: {template: v1}, count: 1}
