version: 1
seed: 289596
world:
  kubernetes: {}
  clusters: {east: {}}
steps:
  - apply-statefulset: {name: web, namespace: shop}
  - wait: 5ms
  - apply-statefulset: {name: web, replicas: 0, template: v2}
  - apply-statefulset: {name: web, template: v1, history-limit: 0}
  - reorder
  - apply-service: {name: web}
  - apply-service: {name: db, type: LoadBalancer}
  - apply-service: {name: db, internal: true, drain-on-delete: true}
  - wait: 200ms
  - apply-service: {name: db, internal: false}
  - crash: {process: api-server, for: 100ms}
  - delete: {kind: Service, name: db}
  - wait: 1s
