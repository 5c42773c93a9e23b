version: 1
about: An object that is its own blocking owner is deleted in the foreground, and stays for ever.
world:
  kubernetes: {}
steps:
  - apply-configmap: {name: db}
  - set-owners: {kind: ConfigMap, name: db, owners: [{kind: ConfigMap, name: db, blocks-deletion: true}]}
  - delete: {kind: ConfigMap, name: db, propagation: Foreground}
