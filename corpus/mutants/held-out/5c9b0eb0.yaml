version: 1
about: >-
  The witness of this mistake. Once a pod's finalizer was off, the Job counted the pod and forgot
  its UID, without waiting for the cache to show that. A sync that still saw the finalizer counted
  the pod again.
source: "kubernetes/kubernetes#105200"
world:
  kubernetes: {}
steps:
  - apply-job: {name: work, completions: 2, parallelism: 2}
  - wait: 2s
  - stale-cache:
      process: job-controller
      kind: Pod
      for: 3s
      after: {process: job-controller, op: update-status}
  - set-pod: {name: work, state: succeeded}
  - settle
  - expect: {table: kubernetes-jobs, where: {succeeded: 1}, count: 1}
