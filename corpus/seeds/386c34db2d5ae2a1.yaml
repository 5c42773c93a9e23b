version: 1
seed: 223644
world:
  clusters: {east: {servers: 2, agents: [n1]}, west: {servers: 2}}
steps:
  - export: {cluster: east, to: west, namespace: shop, service: db}
  - register: {cluster: east, node: ext-1, namespace: shop, service: web, checks: [{name: alive, on-node: true}]}
  - add-service: {cluster: east, agent: n1, service: web, checks: [{name: alive}]}
  - wait: 1s
  - update-check: {cluster: east, agent: n1, service: web, check: alive}
  - register: {cluster: east, node: ext-1, node-id: id-1, namespace: shop, service: db}
  - peer: {exporter: east, importer: west}
  - add-service: {cluster: east, agent: n1, service: web, checks: [{name: alive}], keep-checks: true}
  - add-service: {cluster: east, agent: server-0, namespace: shop, service: db}
  - wait: 10s
  - delay: {by: 7s}
  - export: {cluster: east, to: west, namespace: shop, service: web}
  - wait: 10s
  - register: {cluster: east, node: ext-1, node-id: id-1, namespace: shop, service: db, checks: [{name: alive}]}
  - export: {cluster: east, to: west, service: web}
  - watch-service: {cluster: east, agent: n1, service: db}
  - deregister: {cluster: east, node: ext-1}
  - set-maintenance: {cluster: east, agent: n1}
  - rename-agent: {cluster: west, agent: server-0, node: server-0-b}
  - rename-agent: {cluster: west, agent: server-1, node: server-1-b}
