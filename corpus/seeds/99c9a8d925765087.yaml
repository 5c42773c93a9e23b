version: 1
seed: 1
world:
  kubernetes: {api-servers: 2}
steps:
  - duplicate
  - collide-revision: {statefulset: web, template: v1}
  - delete: {kind: StatefulSet, name: web, namespace: shop, propagation: Orphan}
  - apply-statefulset: {name: web}
  - apply-statefulset: {name: web, namespace: shop, replicas: 3}
  - apply-statefulset: {name: web, template: v2}
  - fail-calls: {process: kubelet, applied: true}
