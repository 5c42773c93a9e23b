version: 1
about: A partition holds pods back, even one that is made again. Going back to a template reuses its revision.
world:
  kubernetes: {}
steps:
  - apply-statefulset: {name: web, replicas: 3, template: v1}
  - settle
  - apply-statefulset: {name: web, template: v2, partition: 2}
  - settle
  - delete: {kind: Pod, name: web-0}
  - settle
  - expect: {table: pods, where: {template: v1, ready: true}, count: 2}
  - apply-statefulset: {name: web, template: v1, partition: 0}
  - settle
  - expect: {table: revisions, count: 2}
  - expect: {table: revisions, where: {template: v1, number: 3}, count: 1}
  - expect: {table: statefulsets, where: {complete: true, ready-replicas: 3}, count: 1}
