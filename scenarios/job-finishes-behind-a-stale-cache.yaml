version: 1
about: >
  A Job's pod succeeds while the controller's cache of Jobs is stuck. The Job must not get a second
  pod (kubernetes/kubernetes#130333).
world: {kubernetes: {}}
steps:
  - apply-job: {name: work}
  - settle
  - stale-cache: {process: job-controller, kind: Job, for: 6s}
  - set-pod: {name: work, state: succeeded}
  - settle
  - expect: {table: kubernetes-jobs, where: {state: Complete, succeeded: 1}, count: 1}
  - expect: {table: pods, where: {phase: Succeeded, finalizers: 0}, count: 1}
  - expect: {table: pods, count: 1}
