version: 1
about: >-
  The Job controller takes the tracking finalizer off a surplus pod, and dies before it deletes that pod.
  After its restart it deletes the other pod, so the survivor has no finalizer.
skip: [built-in]
world:
  kubernetes: {}
steps:
  - apply-job: {name: work, completions: 2, parallelism: 2}
  - wait: 2s
  - crash: {process: job-controller, for: 5s, after: {process: job-controller, op: patch, kind: Pod}}
  - set-pod: {name: work, nth: 1, state: unready}
  - apply-job: {name: work, parallelism: 1}
  - wait: 2s
  # The controller prefers to delete an unready pod. Between equal pods, chance decides.
  - set-pod: {name: work, nth: 1, state: ready}
  - set-pod: {name: work, nth: 2, state: unready}
  - settle
  - expect: {table: pods, where: {owner: work, finalizers: 1}, count: 1}
