version: 1
about: The StatefulSet controller does not notice that the revision which a set uses has lost its owner.
skip: [built-in]
world:
  kubernetes: {}
steps:
  - apply-statefulset: {name: db, template: v1}
  - wait: 1s
  - set-owners: {kind: ControllerRevision, name: db-57c8d98df7, owners: [], answer: ok}
