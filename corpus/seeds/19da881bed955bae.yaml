version: 1
about: "Reaches dependent-collected, revision-hash-collision, append-fenced, history-trimmed."
seed: 642711
world:
  kubernetes: {api-servers: 2}
steps:
  - apply-statefulset: {name: db}
  - wait: 1s
  - apply-statefulset: {name: db, template: broken}
  - apply-statefulset: {name: web}
  - collide-revision: {statefulset: web, namespace: shop, template: v2}
  - delete: {kind: StatefulSet, name: web}
  - wait: 1s
  - apply-statefulset: {name: web, replicas: 2}
  - duplicate
  - collide-revision: {statefulset: web, namespace: shop, template: v1}
  - delete: {kind: StatefulSet, name: db, namespace: shop, propagation: Foreground}
  - delete: {kind: StatefulSet, name: db, namespace: shop, propagation: Foreground}
  - apply-statefulset: {name: db, namespace: shop}
  - delete: {kind: ConfigMap, name: web}
  - delete: {kind: StatefulSet, name: web, namespace: shop, propagation: Orphan}
  - apply-statefulset: {name: web, namespace: shop}
  - apply-statefulset: {name: web, namespace: shop, replicas: 3, history-limit: 0}
  - apply-statefulset: {name: web, namespace: shop, template: v3}
  - fail-calls: {process: kubelet, applied: true}
