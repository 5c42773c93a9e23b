version: 1
about: "Reaches kept-for-second-owner."
seed: 1
world:
  kubernetes: {}
steps:
  - apply-statefulset: {name: web, replicas: 3}
  - settle
  - apply-configmap: {name: web, owners: [{kind: Pod, name: web-1}, {kind: Pod, name: web-0}]}
  - delete: {kind: Pod, name: web-1}
