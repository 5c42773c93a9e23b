version: 1
about: "Reaches lost-check-registered-again, allocation-restored."
seed: 531212
world:
  clusters: {east: {agents: [n1]}, west: {servers: 3, agents: [n1]}}
steps:
  - run-job: {cluster: east, job: db, count: 3, checks: [{name: alive}]}
  - watch-service: {cluster: east, agent: n1, service: web, peer: east}
  - watch-service: {cluster: east, agent: n1, service: db}
  - lose-check-registration: {cluster: east, agent: n1}
  - wait: 1s
  - query-catalog: {cluster: west, list: nodes}
  - run-job: {cluster: east, job: db, count: 3, checks: [{name: ready}]}
  - watch-service: {cluster: east, agent: n1, service: web}
  - crash: {process: east/n1-client}
