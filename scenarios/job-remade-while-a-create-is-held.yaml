version: 1
about: >
  A Job is deleted and made again while its first pod is still on the way. The new one gets a pod
  of its own (kubernetes/kubernetes#131917), and the late pod goes.
world: {kubernetes: {}}
steps:
  - delay-calls: {process: job-controller, op: create, kind: Pod, by: 3s, times: 1}
  - apply-job: {name: work}
  - wait: 500ms
  - delete: {kind: Job, name: work}
  - wait: 1s
  - apply-job: {name: work}
  - settle
  - expect: {table: kubernetes-jobs, where: {state: Running, active: 1}, count: 1}
  - expect: {table: pods, count: 1}
