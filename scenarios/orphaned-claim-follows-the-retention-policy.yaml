version: 1
about: >-
  A user deletes a pod that is being scaled away, and asks to orphan its claim. The set's policy
  gives the claim to that pod again, so the claim goes.
world:
  kubernetes: {}
steps:
  - apply-set-with-claims: {name: db}
  - wait: 100ms
  - crash: {process: kubelet}
  - apply-set-with-claims: {name: db, replicas: 0, when-scaled: Delete}
  - wait: 1s
  - delete: {kind: Pod, name: db-0, propagation: Orphan}
