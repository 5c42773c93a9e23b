version: 1
about: A set is made again while the collector is down, so its predecessor's revision still holds the name.
catches: [revision-collision-reused]
world:
  kubernetes: {}
steps:
  - apply-statefulset: {name: web, template: v1}
  - settle
  - crash: {process: garbage-collector, outlast-settle: true}
  - delete: {kind: StatefulSet, name: web}
  - apply-statefulset: {name: web, template: v1}
  - settle
  - expect: {table: statefulsets, where: {collisions: 1}, count: 1}
