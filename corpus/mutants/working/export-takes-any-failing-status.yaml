version: 1
about: >-
  The witness of this mistake. When an instance's checks were merged into one for a peer, it got the
  status of whichever failing check came last, and not the worst.
source: "hashicorp/consul#15615"
world:
  clusters: {east: {}, west: {}}
steps:
  - peer: {exporter: east, importer: west}
  - export: {cluster: east, to: west, service: web}
  - register:
      cluster: east
      node: ext-1
      service: web
      checks: [{name: alive, status: critical}, {name: load, status: warning}]
  - settle
  - expect: {table: instances, where: {cluster: west, peer: east, status: critical}, count: 1}
