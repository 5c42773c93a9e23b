version: 1
about: >
  Found by the fuzzer, in an invariant. One real collision may hide one twin behind a stale cache, and
  must not excuse an endless row of them.
catches: [revision-duplicate-on-stale-cache]
world:
  kubernetes: {}
steps:
  - collide-revision: {statefulset: web, template: v1}
  - stale-cache: {process: statefulset-controller, kind: ControllerRevision, for: 3s}
  - apply-statefulset: {name: web, template: v1}
  - wait: 3s
  - settle
  - expect: {table: revisions, where: {owner: web}, count: 1}
