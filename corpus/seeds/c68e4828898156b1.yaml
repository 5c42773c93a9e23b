version: 1
seed: 1
world:
  clusters: {east: {}, west: {}}
steps:
  - peer: {exporter: east, importer: west}
  - export: {cluster: east, to: west, service: web}
  - register: {cluster: east, node: ext-1, namespace: shop, service: web}
  - export: {cluster: east, to: west, namespace: shop, service: web}
  - register: {cluster: east, node: ext-1, address: "192.0.2.2", service: web}
  - unexport: {cluster: east, to: west, service: web}
  - change-leader: {cluster: west}
