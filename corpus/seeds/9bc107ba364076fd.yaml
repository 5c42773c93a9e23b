version: 1
seed: 555672
world:
  kubernetes: {api-servers: 2}
steps:
  - apply-statefulset: {name: db}
  - apply-statefulset: {name: db, replicas: 2, template: broken}
  - wait: 1s
  - stale-relist: {process: namespace-controller, for: 3s, outlast-settle: true}
  - apply-statefulset: {name: web}
  - reorder: {process: garbage-collector}
  - delete: {kind: StatefulSet, name: db, propagation: Foreground}
  - wait: 1s
