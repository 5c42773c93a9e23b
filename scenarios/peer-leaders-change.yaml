version: 1
about: Both clusters change leader in the middle of an import. The new ones must finish it.
world:
  clusters: {east: {servers: 3}, west: {servers: 3}}
steps:
  - peer: {exporter: east, importer: west}
  - export: {cluster: east, to: west, service: web}
  - change-leader: {cluster: west, to: server-1}
  - settle
  - crash: {process: west/server-1, for: 20s, after: {process: west/server-1, op: append, kind: Node}}
  - register: {cluster: east, node: k8s-1, service: web}
  - register: {cluster: east, node: k8s-2, service: web}
  - change-leader: {cluster: east}
  - deregister: {cluster: east, node: k8s-1}
  - settle
  - expect: {table: nodes, where: {cluster: west, peer: east}, count: 1}
  - expect: {table: peerings, where: {connected: true}, count: 2}
