version: 1
about: "Reaches own-write-awaited, replica-removed, replica-warming-up, dependent-adopted, dependent-released."
seed: 1
world:
  kubernetes: {}
steps:
  - create-pod: {name: solo, app: web}
  - apply-replicaset: {name: web, replicas: 2, min-ready: 2s}
  - wait: 1s
  - label-pod: {name: web, app: none}
  - stale-cache: {process: replicaset-controller, kind: Pod, for: 3s}
  - apply-replicaset: {name: web, replicas: 0}
