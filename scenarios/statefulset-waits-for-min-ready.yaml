version: 1
about: >
  A set starts at its first ordinal, and makes each pod only when the one below has been ready for
  long enough.
world: {kubernetes: {}}
steps:
  - apply-set-with-claims: {name: db, replicas: 2, first-ordinal: 5, min-ready: 20s}
  - wait: 10s
  - expect: {table: pods, count: 1}
  - expect: {table: statefulsets, where: {ready-replicas: 1, status.availableReplicas: 0}, count: 1}
  - settle
  - expect: {table: pods, where: {name: db-6, ready: true}, count: 1}
  - expect: {table: statefulsets, where: {status.availableReplicas: 2}, count: 1}
