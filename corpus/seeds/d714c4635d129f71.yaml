version: 1
about: "Reaches foreground-deletion-waited, stale-owner-noticed."
seed: 720296
world:
  kubernetes: {}
steps:
  - apply-statefulset: {name: web, namespace: shop}
  - delete: {kind: StatefulSet, name: web, namespace: shop, propagation: Foreground}
  - apply-statefulset: {name: db}
  - apply-statefulset: {name: web}
  - delete: {kind: StatefulSet, name: db, propagation: Orphan}
  - settle
  - apply-statefulset: {name: db}
  - delete: {kind: StatefulSet, name: db, propagation: Foreground}
  - wait: 1s
  - apply-statefulset: {name: db, replicas: 2}
