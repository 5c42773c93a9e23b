version: 1
about: >-
  A Job finishes while it is suspended. Its time to live counts from then.
world:
  kubernetes: {}
steps:
  - apply-job: {name: web}
  - settle
  - apply-job: {name: web, time-to-live: 3s, suspend: true}
  - set-pod: {name: web, state: succeeded}
