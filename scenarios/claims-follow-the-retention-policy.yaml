version: 1
about: >
  Claims outlive their pods until the policy says otherwise, and a claim in use outlives its delete.
  The Node that is there from the start counts only for a step that asks for Nodes.
world: {kubernetes: {}}
steps:
  - expect: {table: objects, count: 0}
  - expect: {table: objects, where: {kind: Node, name: node-1}, count: 1}
  - apply-set-with-claims: {name: db, replicas: 3}
  - settle
  - expect: {table: pods, where: {spec.hostname: db-1, spec.subdomain: db, spec.nodeName: node-1, spec.volumes.persistentVolumeClaim.claimName: data-db-1}, count: 1}
  - apply-set-with-claims: {name: db, replicas: 2}
  - settle
  - expect: {table: claims, where: {bound: true, owner: ""}, count: 3}
  - apply-set-with-claims: {name: db, replicas: 1, when-scaled: Delete}
  - settle
  - expect: {table: claims, where: {name: data-db-1}, count: 0}
  - expect: {table: claims, count: 2}
  - delete: {kind: PersistentVolumeClaim, name: data-db-0}
  - settle
  - expect: {table: claims, where: {deleting: true}, count: 1}
  - set-pod: {name: db-0, state: failed}
  - settle
  - expect: {table: claims, where: {name: data-db-0, deleting: false}, count: 1}
  - apply-set-with-claims: {name: db, when-deleted: Delete}
  - settle
  - delete: {kind: StatefulSet, name: db}
  - settle
  - expect: {table: claims, count: 0}
