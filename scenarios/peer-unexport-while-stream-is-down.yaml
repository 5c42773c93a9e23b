version: 1
about: An export is withdrawn while the peers cannot talk. The list on the next stream must clear it.
world:
  clusters: {east: {}, west: {}}
steps:
  - peer: {exporter: east, importer: west}
  - register: {cluster: east, node: k8s-1, service: web}
  - export: {cluster: east, to: west, service: "*"}
  - settle
  - partition: {process: west/server-0, from: east/server-0}
  - unexport: {cluster: east, to: west, service: "*"}
  - wait: 10s
  - expect: {table: instances, where: {cluster: west, peer: east}, count: 1}
  - settle
  - expect: {table: nodes, where: {cluster: west, peer: east}, count: 0}
