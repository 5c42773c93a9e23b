version: 1
about: >-
  The witness of this mistake. Only a pod's own events led to the removal of a tracking finalizer
  that no Job needed. If the last of them came while the cache still showed the Job, the finalizer
  stayed.
source: "kubernetes/kubernetes#108752"
world:
  kubernetes: {}
steps:
  - apply-job: {name: work}
  - wait: 2s
  - stale-cache: {process: job-controller, kind: Job, for: 5s}
  - delete: {kind: Job, name: work}
  - settle
  - expect: {table: pods, count: 0}
