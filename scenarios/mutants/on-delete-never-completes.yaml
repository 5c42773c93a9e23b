version: 1
about: Under OnDelete, the rollout is complete once the user has replaced every pod.
source: "kubernetes/kubernetes#73492"
catches-mutants: [on-delete-never-completes]
world:
  kubernetes: {}
steps:
  - apply-statefulset: {name: db, replicas: 1, template: v1, update-strategy: OnDelete, history-limit: 0}
  - wait: 2s
  - apply-statefulset: {name: db, template: v2}
  - wait: 1s
  - delete: {kind: Pod, name: db-0}
  - settle
  - expect: {table: statefulsets, where: {name: db, complete: true}, count: 1}
  - expect: {table: revisions, where: {owner: db}, count: 1}
