version: 1
about: "Reaches imported-node-kept."
seed: 1
world:
  clusters: {east: {}, west: {servers: 2}}
steps:
  - lose-replies: {process: server-1}
  - peer: {exporter: east, importer: west}
  - wait: 1s
  - export: {cluster: west, to: east, service: db}
  - register: {cluster: west, node: ext-2, service: db}
  - register: {cluster: west, node: ext-2, service: db, service-id: web}
  - register: {cluster: west, node: ext-1, service: db}
  - unexport: {cluster: west, to: east, service: db}
  - watch-service: {cluster: west, agent: server-0, service: web}
  - watch-service: {cluster: east, agent: server-0, service: db}
  - unexport: {cluster: east, to: west, service: web}
  - export: {cluster: west, to: east, service: db}
  - register: {cluster: west, node: ext-2, service: web}
  - register: {cluster: east, node: ext-1, service: web}
  - watch-service: {cluster: east, agent: server-0, service: web}
