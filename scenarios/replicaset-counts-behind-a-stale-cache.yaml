version: 1
about: >
  A ReplicaSet makes no pod twice while its cache hides the ones that it has made. It lets go of a
  pod whose labels change, and removes an unready pod first.
world: {kubernetes: {}}
steps:
  - stale-cache: {process: replicaset-controller, kind: Pod, for: 10s}
  - wait: 1s
  - apply-replicaset: {name: web, replicas: 2}
  - wait: 1s
  - apply-replicaset: {name: web, replicas: 3}
  - settle
  - expect: {table: calls, where: {process: replicaset-controller, op: create, kind: Pod}, count: 3}
  - label-pod: {name: web, app: none}
  - settle
  - expect: {table: pods, where: {owner: ""}, count: 1}
  - set-pod: {name: web, state: unready}
  - settle
  - expect: {table: replicasets, where: {ready-replicas: 2}, count: 1}
  - apply-replicaset: {name: web, replicas: 2}
  - settle
  - expect: {table: pods, where: {owner: web, ready: true}, count: 2}
