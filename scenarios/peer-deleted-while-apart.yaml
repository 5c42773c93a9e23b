version: 1
about: A peering is deleted during a partition. The far side learns of it later, and can be peered again.
world:
  clusters:
    east: {}
    west: {}
steps:
  - peer: {exporter: east, importer: west}
  - register: {cluster: east, node: n1, service: web}
  - export: {cluster: east, to: west, service: web}
  - settle
  - partition: {process: west/server-0, from: east/server-0}
  - unpeer: {cluster: east, peer: west}
  - expect: {table: instances, where: {peer: east}, count: 1, throughout: 30s}
  - wait: 30s
  - settle
  - expect: {table: peerings, where: {cluster: west, state: terminated}, count: 1}
  - expect: {table: nodes, where: {peer: east}, count: 0}
  - peer: {exporter: east, importer: west}
  - settle
  - expect: {table: instances, where: {peer: east}, count: 1}
