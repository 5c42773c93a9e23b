version: 1
about: A namespace's deletion ends under each policy, also for a dependent in another namespace.
catches-mutants: [collector-skips-cluster-scoped-kinds]
world:
  kubernetes: {}
steps:
  - apply-configmap: {name: inside, namespace: shop}
  - apply-configmap: {name: inside, namespace: depot}
  - apply-configmap: {name: collected, owners: [{kind: Namespace, name: shop, blocks-deletion: true}]}
  - apply-configmap: {name: kept, owners: [{kind: Namespace, name: depot}]}
  - delete-namespace: {namespace: shop, propagation: Foreground, answer: ok}
  - delete: {kind: Namespace, name: depot, propagation: Orphan, answer: ok}
  - settle
  - expect: {table: namespaces, count: 1}
  - expect: {table: objects, where: {name: kept, owner: ""}, count: 1}
  - expect: {table: objects, count: 1}
