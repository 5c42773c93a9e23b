version: 1
about: >-
  The witness of this mistake. The pods that a ReplicaSet waited to see were counted under its name,
  and the count was dropped only by a sync that found no set. A set that was made again before that
  sync waited for the pods of its predecessor.
source: "kubernetes/kubernetes#82572"
world:
  kubernetes: {}
steps:
  - delay-calls: {process: replicaset-controller, op: create, kind: Pod, by: 2s, times: 1}
  - apply-replicaset: {name: web}
  - wait: 500ms
  - delete: {kind: ReplicaSet, name: web}
  - apply-replicaset: {name: web}
  - settle
  - expect: {table: pods, where: {ready: true}, count: 1}
