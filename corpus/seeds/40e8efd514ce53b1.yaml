version: 1
about: "Reaches pod-name-taken."
seed: 909906
world:
  kubernetes: {}
  clusters: {east: {}}
steps:
  - apply-statefulset: {name: web}
  - stale-cache: {process: statefulset-controller, kind: ControllerRevision}
  - apply-statefulset: {name: db}
  - collide-revision: {statefulset: db, template: v2}
  - wait: 1s
  - apply-statefulset: {name: db, template: v2}
  - stale-cache: {process: statefulset-controller, kind: Pod}
  - wait: 1s
  - delete: {kind: StatefulSet, name: web}
  - apply-statefulset: {name: web}
  - duplicate
  - wait: 5ms
  - apply-statefulset: {name: db, namespace: shop}
  - delete: {kind: StatefulSet, name: web}
  - apply-statefulset: {name: web, namespace: shop}
  - collide-revision: {statefulset: web, template: v2}
  - save-snapshot: {as: backup}
