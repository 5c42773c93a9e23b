version: 1
about: The StatefulSet controller does not notice that the revision which a set uses has been deleted.
skip: [built-in]
world:
  kubernetes: {}
steps:
  - apply-statefulset: {name: db, template: v1}
  - wait: 1s
  - delete-revision: {statefulset: db, template: v1}
