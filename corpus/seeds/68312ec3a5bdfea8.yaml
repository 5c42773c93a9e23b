version: 1
about: "Reaches failed-service-removed."
seed: 1
world:
  clusters: {east: {agents: [n1]}, west: {}}
steps:
  - export: {cluster: east, to: west, namespace: shop, service: web}
  - export: {cluster: east, to: west, service: web}
  - skew-clock: {process: east/server-0, by: 1s}
  - add-service: {cluster: east, agent: n1, service: web, checks: [{name: alive, ttl: 1s}], after: {process: east/server-0}}
  - add-service: {cluster: east, agent: n1, namespace: shop, service: web, checks: [{name: alive, ttl: 1s, deregister-after: 1s}]}
  - change-leader: {cluster: east}
  - replace-agent: {cluster: east, agent: server-0}
  - add-check: {cluster: east, agent: n1, check: alive, ttl: 1s}
  - add-check: {cluster: east, agent: server-0, check: alive, ttl: 1s}
