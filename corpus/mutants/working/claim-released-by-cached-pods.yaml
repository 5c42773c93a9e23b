version: 1
about: >-
  The witness of this mistake. Whether a pod used a deleted claim was asked only of the cache, which
  could lack a pod that had just started.
source: "kubernetes/kubernetes#80492"
world:
  kubernetes: {}
steps:
  - apply-set-with-claims: {name: db, replicas: 1}
  - wait: 2s
  - stale-cache: {process: volume-controller, kind: Pod, for: 10s}
  - apply-set-with-claims: {name: db, replicas: 2}
  - wait: 2s
  - delete: {kind: PersistentVolumeClaim, name: data-db-1}
  - settle
  - expect: {table: claims, where: {name: data-db-1, deleting: true}, count: 1}
