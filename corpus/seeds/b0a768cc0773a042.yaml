version: 1
about: "Reaches job-completed, job-expired, backoff-limit-exceeded, job-deadline-exceeded."
seed: 1
world:
  kubernetes: {}
steps:
  - apply-job: {name: web, time-to-live: 0s}
  - apply-job: {name: db, backoff-limit: 0}
  - apply-job: {name: web, namespace: shop, deadline: 5s}
  - wait: 1s
  - set-pod: {name: web, state: succeeded}
  - set-pod: {name: db, state: failed}
