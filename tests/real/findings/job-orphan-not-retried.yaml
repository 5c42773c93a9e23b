version: 1
about: >-
  A Job is deleted just after its pod, and the one patch that takes the tracking finalizer off the pod fails.
  The Job controller does not try again, so the pod never goes.
skip: [built-in]
world:
  kubernetes: {}
steps:
  - apply-job: {name: work}
  - wait: 5s
  - delete-pod: {name: work}
  - wait: 500ms
  - fail-calls: {process: job-controller, op: patch, kind: Pod, times: 1}
  - delete: {kind: Job, name: work}
