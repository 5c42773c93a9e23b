version: 1
about: >-
  The witness of this mistake. A parallel set counted its old pods that were unavailable against the
  limit of a rolling update. A set whose pods were broken could not be repaired by a new template.
source: "kubernetes/kubernetes#137666"
world:
  kubernetes: {}
steps:
  - apply-statefulset: {name: web, template: broken, parallel: true}
  - wait: 2s
  - apply-statefulset: {name: web, template: v2}
  - settle
  - expect: {table: pods, where: {template: v2, ready: true}, count: 1}
