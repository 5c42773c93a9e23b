version: 1
about: >-
  A pod's revision is gone and its name is taken, and the patch that would name a successor always
  fails. That successor must not be made and trimmed over and over.
source: found by the fuzzer in this core
world:
  kubernetes: {}
steps:
  - apply-statefulset: {name: web, update-strategy: OnDelete, history-limit: 0}
  - settle
  - pause: {process: statefulset-controller, for: 1s}
  - delete-revision: {statefulset: web, template: v1}
  - collide-revision: {statefulset: web, template: v1}
  - apply-statefulset: {name: web, template: v2}
  - fail-calls: {process: statefulset-controller, op: patch, kind: Pod, outlast-settle: true}
