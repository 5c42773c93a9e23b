version: 1
about: "Reaches job-pod-withdrawn, stray-pod-let-go."
seed: 1
world:
  kubernetes: {}
steps:
  - apply-job: {name: web, parallelism: 2}
  - wait: 1s
  - apply-job: {name: web, parallelism: 1}
  - wait: 1s
  - delete: {kind: Job, name: web}
