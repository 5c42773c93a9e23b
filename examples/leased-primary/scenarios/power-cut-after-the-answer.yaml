version: 1
about: The store loses power just after a write has been answered, and the next primary reads the key.
catches: [answers-before-sync]
# The client's history alone shows the loss.
skip: [restart-loses-nothing]
steps:
  - slow-disk: {process: store, op: sync, by: 500ms, for: 1s}
  - put: {key: x, value: a, answer: ok}
  - crash: {process: store, unsynced: lost, for: 1s}
  - crash: {process: alpha, for: 1s}
  - crash: {process: beta, for: 1s}
  - settle
  - get: {key: x, answer: ok}
