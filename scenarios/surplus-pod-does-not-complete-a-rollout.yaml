version: 1
about: >-
  A set's only replica is gone and cannot be made, while a pod that is to be scaled away is updated and ready.
  The counts are right, but the rollout is not complete.
world:
  kubernetes: {}
steps:
  - apply-statefulset: {name: web, template: v1}
  - settle
  - fail-calls: {process: statefulset-controller, op: delete, kind: Pod}
  - apply-statefulset: {name: web, replicas: 2, template: v2}
  - wait: 2s
  - fail-calls: {process: statefulset-controller, op: create, kind: Pod}
  - delete: {kind: Pod, name: web-0}
  - wait: 2s
  - apply-statefulset: {name: web, replicas: 1}
  - wait: 10s
  - settle
  - expect: {table: pods, count: 1}
