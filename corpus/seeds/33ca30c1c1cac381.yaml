version: 1
about: "Reaches claim-owner-changed, claim-kept-for-pod, old-claim-awaited."
seed: 1
world:
  kubernetes: {}
steps:
  - apply-set-with-claims: {name: web}
  - wait: 1s
  - apply-set-with-claims: {name: web, when-deleted: Delete}
  - delete: {kind: PersistentVolumeClaim, name: data-web-0}
  - wait: 1s
  - pause: {process: volume-controller, for: 3s}
  - delete-pod: {name: web}
