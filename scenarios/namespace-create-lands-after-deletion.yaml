version: 1
about: A create that was admitted while its namespace was open reaches the store after it has gone.
world:
  kubernetes: {}
steps:
  - apply-configmap: {name: first, namespace: shop}
  - delay-calls: {process: api-server, op: append, kind: ConfigMap, name: late, by: 1s}
  - apply-configmap: {name: late, namespace: shop, background: true, answer: refused}
  - wait: 50ms
  - delete-namespace: {namespace: shop}
  - settle
  - expect: {table: objects, count: 0}
