version: 1
about: A sync fails and may leave a hole in the log. The next write must survive a power cut anyway.
steps:
  - fail-disk: {process: store, op: sync, times: 1}
  - put: {key: x, value: a, answer: timeout}
  - put: {key: y, value: b, answer: ok}
  - crash: {process: store, for: 1s}
