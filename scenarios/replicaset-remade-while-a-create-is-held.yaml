version: 1
about: >
  A ReplicaSet is deleted and made again while its first pod is still on the way. The new one must
  not wait for a pod that was never its own (kubernetes/kubernetes#82572).
world: {kubernetes: {}}
steps:
  - delay-calls: {process: replicaset-controller, op: create, kind: Pod, by: 3s, times: 1}
  - apply-replicaset: {name: web, replicas: 2}
  - wait: 500ms
  - delete: {kind: ReplicaSet, name: web}
  - wait: 1s
  - apply-replicaset: {name: web, replicas: 2}
  - settle
  - expect: {table: pods, where: {owner: web, ready: true}, count: 2}
  - expect: {table: pods, count: 2}
