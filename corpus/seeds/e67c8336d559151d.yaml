version: 1
about: "Reaches allocation-restored."
seed: 334313
world:
  clusters: {east: {agents: [n1]}}
steps:
  - run-job: {job: web, namespace: shop, checks: [{name: alive}, {name: alive, owner: group}]}
  - run-job: {job: db, namespace: shop}
  - wait: 10s
  - run-job: {job: web, count: 2}
  - wait: 1s
  - run-job: {job: db, namespace: shop, count: 3, checks: [{name: alive}]}
  - crash: {process: n1-client, for: 40s}
  - delay: {by: 50ms, percent: 6}
  - run-job: {job: web, namespace: shop, checks: [{name: alive}]}
  - wait: 40s
  - delay: {by: 1s, for: 2s}
  - run-job: {job: web, namespace: shop}
  - run-job: {job: web, namespace: shop, checks: [{name: alive}]}
  - run-job: {job: db, checks: [{name: alive}]}
  - run-job: {job: web, checks: [{name: alive}, {name: alive, service: db}]}
  - run-job: {job: web, namespace: shop, deadline: 20s, max-parallel: 2}
  - run-job: {job: db, namespace: shop, checks: [{name: alive}], min-healthy: 1s}
