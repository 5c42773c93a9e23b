version: 1
about: A primary's append is on its way for so long that another node has opened the log meanwhile.
catches: [no-fencing]
skip: [one-writer]
steps:
  - crash: {process: beta, for: 6s}
  - wait: 6s
  - expect: {table: primaries, where: {node: alpha}, count: 1}
  - delay-calls: {process: alpha, by: 7s}
  - put: {key: x, value: a}
  - get: {key: x, node: beta, answer: ok}
