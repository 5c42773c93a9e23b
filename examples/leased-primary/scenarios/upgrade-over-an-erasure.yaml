version: 1
about: Version 2 of the store starts on a log in which version 1 has erased a key.
catches: [upgrade-misreads]
steps:
  - put: {key: x, value: a, answer: ok}
  - erase: {key: x, answer: ok}
  - upgrade: {process: store}
  - expect: {table: versions, where: {process: store, version: v2}, count: 1}
