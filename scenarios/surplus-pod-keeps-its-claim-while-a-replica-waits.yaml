version: 1
about: >-
  A set's only replica waits for its old claim, which a hindered collector cannot delete. The one pod that
  runs is being scaled away, so its claim rightly belongs to it.
world:
  kubernetes: {}
steps:
  - apply-set-with-claims: {name: web, when-scaled: Delete}
  - stale-cache: {process: garbage-collector, outlast-settle: true}
  - wait: 20ms
  - apply-set-with-claims: {name: web, first-ordinal: 1}
  - wait: 1s
  - apply-set-with-claims: {name: web, first-ordinal: 0}
