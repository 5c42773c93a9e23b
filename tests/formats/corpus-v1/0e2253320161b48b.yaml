version: 1
about: "Reaches blocking-query-woken, snapshot-restored, blocking-query-reset, node-reaped."
seed: 971750
world:
  kubernetes: {}
  clusters: {east: {agents: [n1, n2]}, west: {servers: 3, agents: [n1, n2]}}
steps:
  - peer: {exporter: west, importer: east}
  - watch-service: {cluster: east, agent: n1, service: web}
  - export: {cluster: west, to: east, service: db}
  - register: {cluster: west, node: ext-1, node-id: id-1, service: db}
  - save-snapshot: {cluster: west, as: backup}
  - run-job: {cluster: west, job: db, checks: [{name: alive}, {name: ready}]}
  - run-job: {cluster: east, job: web, checks: [{name: alive}]}
  - wait: 1s
  - register: {cluster: west, node: ext-2, service: db, checks: [{name: alive}]}
  - restore-snapshot: {cluster: east, from: backup}
  - wait: 1s
  - peer: {exporter: west, importer: east}
  - stop-job: {cluster: east, job: web}
  - run-job: {cluster: west, job: db, count: 2}
  - set-check: {cluster: west, job: db, check: ready, status: warning}
  - break-streams: {process: api-server}
  - run-job: {cluster: west, job: web, count: 2}
