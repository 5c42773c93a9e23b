version: 1
about: A controller watches an API server that a lasting fault holds back. Its refused retries are the fault's doing.
seed: 273492
world:
  kubernetes: {api-servers: 2}
steps:
  - apply-set-with-claims: {name: web}
  - stale-relist: {process: namespace-controller, outlast-settle: true, after: {process: api-server}}
  - wait: 2s
