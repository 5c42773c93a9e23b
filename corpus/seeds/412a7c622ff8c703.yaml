version: 1
seed: 780961
world:
  kubernetes: {}
steps:
  - crash: {process: api-server, after: {process: garbage-collector}}
  - apply-statefulset: {name: web, namespace: shop}
  - wait: 100ms
  - delete-namespace: {namespace: shop}
