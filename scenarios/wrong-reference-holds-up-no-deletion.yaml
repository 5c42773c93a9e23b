version: 1
about: >-
  A reference with the right UID and a wrong name leads nowhere. Its object is garbage, and the object
  whose UID it has does not wait for it in a foreground deletion.
world:
  kubernetes: {}
steps:
  - apply-configmap: {name: parent}
  - pause: {process: garbage-collector, for: 2s}
  - apply-configmap:
      name: copied
      owners: [{kind: ConfigMap, name: parent, blocks-deletion: true, wrong: name}]
  - add-finalizer: {kind: ConfigMap, name: copied}
  - delete: {kind: ConfigMap, name: parent, propagation: Foreground}
  - settle
  - expect: {table: objects, where: {name: parent}, count: 0}
  - expect: {table: objects, where: {name: copied, deleting: true}, count: 1}
