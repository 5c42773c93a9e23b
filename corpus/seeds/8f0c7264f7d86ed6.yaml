version: 1
about: "Reaches update-suppressed."
seed: 1
world:
  clusters: {east: {}, west: {agents: [n1]}}
steps:
  - peer: {exporter: east, importer: west}
  - export: {cluster: east, to: west, service: db}
  - register: {cluster: east, node: ext-1, node-id: id-1}
  - export: {cluster: west, to: east, service: db}
  - register: {cluster: west, node: ext-1, node-id: id-1, service: web}
  - run-job: {cluster: west, job: db, checks: [{name: alive}, {name: alive, owner: group}]}
  - register: {cluster: east, node: ext-2, node-id: id-1}
  - register: {cluster: east, node: ext-2, node-id: id-2, service: db}
  - export: {cluster: east, to: west, namespace: shop, service: db}
  - register: {cluster: east, node: ext-1, node-id: id-1, namespace: shop, service: db}
  - wait: 1s
  - register: {cluster: west, node: ext-1, node-id: id-2, service: db}
  - fail-calls: {process: west/server-0, kind: Instance}
  - register: {cluster: east, node: ext-1, node-id: id-1, checks: [{name: alive}]}
  - run-job: {cluster: west, job: db, checks: [{name: alive}]}
  - deregister: {cluster: west, node: ext-1}
