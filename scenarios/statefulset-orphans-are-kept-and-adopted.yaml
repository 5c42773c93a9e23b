version: 1
about: A controller that has not yet seen its set's deletion must not adopt the orphans again. The next set may.
world:
  kubernetes: {}
steps:
  - apply-statefulset: {name: web, replicas: 2, template: v1}
  - settle
  - stale-cache: {process: statefulset-controller, kind: StatefulSet, for: 5s}
  - delete: {kind: StatefulSet, name: web, propagation: Orphan}
  - settle
  - expect: {table: pods, where: {owner: "", ready: true}, count: 2}
  - apply-statefulset: {name: web, replicas: 2, template: v1}
  - expect: {table: pods, where: {ready: true}, count: 2, throughout: 10s}
  - settle
  - expect: {table: objects, where: {owner: web}, count: 3}
