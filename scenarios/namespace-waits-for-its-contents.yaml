version: 1
about: A deleted namespace takes nothing new, empties itself, and waits for a user's finalizer.
world:
  kubernetes: {}
steps:
  - apply-statefulset: {name: web, namespace: shop, replicas: 2}
  - apply-service: {name: web, namespace: shop, type: LoadBalancer}
  - add-finalizer: {kind: StatefulSet, name: web, namespace: shop}
  - settle
  - delete-namespace: {namespace: shop}
  - apply-configmap: {name: late, namespace: shop, answer: refused}
  - settle
  - expect: {table: objects, count: 1}
  - expect: {table: cloud-resources, count: 0}
  - expect: {table: namespaces, where: {name: shop, deleting: true}, count: 1}
  - remove-finalizer: {kind: StatefulSet, name: web, namespace: shop}
  - settle
  - expect: {table: namespaces, count: 0}
