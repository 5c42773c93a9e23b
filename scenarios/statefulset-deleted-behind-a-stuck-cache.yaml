version: 1
about: >-
  The controller never hears that a set has been deleted. It must not make its pods again each time
  that the collector deletes them.
source: found by the fuzzer in this core
world:
  kubernetes: {}
steps:
  - apply-statefulset: {name: web}
  - settle
  - stale-cache: {process: statefulset-controller, kind: StatefulSet, outlast-settle: true}
  - fail-calls: {process: garbage-collector, op: delete, kind: ControllerRevision, outlast-settle: true}
  - delete: {kind: StatefulSet, name: web}
  - settle
  - expect: {table: calls, where: {op: create, kind: Pod}, count: 1}
