version: 1
about: The primary's clock is set back while it cannot renew its lease, and it is then asked to read.
catches: [lease-by-wall-clock]
skip: [one-lease]
steps:
  - crash: {process: beta, for: 6s}
  - wait: 6s
  - partition: {process: alpha, from: lease-server}
  - wait: 10ms
  # Only the defect reads the wall clock, so the clean run warns that this took no effect.
  - skew-clock: {process: alpha, by: 30s, behind: true}
  - wait: {until: {table: primaries, where: {node: beta}, count: 1}, within: 6s}
  - put: {key: x, value: a, node: beta, answer: ok}
  - get: {key: x, node: alpha, answer: ok}
