version: 1
about: An owner waits for a dependent that a user's finalizer holds. A dependent with a second owner stays.
world:
  kubernetes: {}
steps:
  - apply-configmap: {name: parent}
  - apply-configmap: {name: other}
  - apply-configmap: {name: held, owners: [{kind: ConfigMap, name: parent, blocks-deletion: true}]}
  - apply-configmap: {name: shared, owners: [{kind: ConfigMap, name: parent}, {kind: ConfigMap, name: other}]}
  - add-finalizer: {kind: ConfigMap, name: held}
  - delete: {kind: ConfigMap, name: parent, propagation: Foreground}
  - settle
  - expect: {table: objects, where: {deleting: true}, count: 2}
  - remove-finalizer: {kind: ConfigMap, name: held}
  - settle
  - expect: {table: objects, count: 2}
  - expect: {table: objects, where: {name: shared, owner: other}, count: 1}
