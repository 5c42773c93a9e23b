version: 1
about: >-
  The Job controller takes the tracking finalizer off the pod of a suspended Job, and its delete fails.
  The Job is resumed before a retry succeeds. The pod's success is never counted, and its work runs again.
skip: [built-in]
world:
  kubernetes: {}
steps:
  - apply-job: {name: work}
  - wait: 2s
  - fail-calls: {process: job-controller, op: delete, kind: Pod, for: 3s}
  - apply-job: {name: work, suspend: true}
  - wait: 1s
  - apply-job: {name: work, suspend: false}
  - wait: 5s
  - set-pod: {name: work, state: succeeded}
  - settle
  - expect: {table: kubernetes-jobs, where: {state: Complete}, count: 1}
