version: 1
about: >
  An indexed Job counts its pods through a crash, has none while it is suspended, and fails at its
  backoff limit. Another meets its deadline, and is deleted after its time to live.
world: {kubernetes: {}}
steps:
  - apply-job: {name: work, completions: 3, parallelism: 2, backoff-limit: 1, indexed: true}
  - settle
  - set-pod: {name: work, state: succeeded}
  - crash: {process: job-controller, for: 2s}
  - set-pod: {name: work, state: failed}
  - settle
  - expect: {table: kubernetes-jobs, where: {active: 2, succeeded: 1, failed: 1, status.completedIndexes: "0"}, count: 1}
  - expect: {table: pods, where: {spec.hostname: work-2, phase: Running}, count: 1}
  - apply-job: {name: work, suspend: true}
  - settle
  - expect: {table: kubernetes-jobs, where: {state: Suspended, active: 0, failed: 1}, count: 1}
  - apply-job: {name: work, suspend: false}
  - settle
  - delete-pod: {name: work}
  - apply-job: {name: brief, deadline: 5s, time-to-live: 20s}
  - wait: 10s
  - expect: {table: kubernetes-jobs, where: {state: Failed}, count: 2}
  - settle
  - expect: {table: kubernetes-jobs, count: 1}
