version: 1
about: "Reaches pod-name-taken."
seed: 211624
world:
  kubernetes: {}
steps:
  - apply-statefulset: {name: web, replicas: 2, template: v2}
  - apply-configmap: {name: web, namespace: shop}
  - apply-configmap: {name: db, namespace: shop}
  - apply-statefulset: {name: web, replicas: 1, background: true}
  - reorder: {for: 3s}
  - delete: {kind: StatefulSet, name: web}
  - reorder
  - apply-statefulset: {name: web, partition: 1}
  - reorder: {for: 1s}
  - reorder: {within: 3s, after: {process: kubelet, op: update-status}}
  - reorder: {for: 2s}
  - delete: {kind: ConfigMap, name: web, namespace: shop, propagation: Orphan}
  - apply-statefulset: {name: web, replicas: 2}
  - reorder: {for: 5s}
  - delay-calls: {process: api-server, by: 1s, for: 1s}
  - delete: {kind: Service, name: db}
  - apply-configmap: {name: web}
  - apply-configmap: {name: web}
  - apply-configmap: {name: web}
  - apply-statefulset: {name: web, template: v2}
