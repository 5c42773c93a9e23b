version: 1
about: No pod can be made, and the template keeps changing. History must still be kept to its limit.
world:
  kubernetes: {}
steps:
  - fail-calls: {process: statefulset-controller, op: create, kind: Pod, outlast-settle: true}
  - apply-statefulset: {name: web, template: v1, history-limit: 0}
  - wait: 1s
  - apply-statefulset: {name: web, template: v2}
  - wait: 1s
  - apply-statefulset: {name: web, template: v3}
  - settle
  - expect: {table: revisions, where: {template: v2}, count: 0}
  - expect: {table: pods, count: 0}
