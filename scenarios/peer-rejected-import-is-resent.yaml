version: 1
about: One write of an import fails, and the service never changes again. The exporter must send it anew.
world:
  clusters: {east: {}, west: {}}
steps:
  - peer: {exporter: east, importer: west}
  - export: {cluster: east, to: west, service: web}
  - fail-calls: {process: west/server-0, op: append, kind: Check, times: 1}
  - register:
      cluster: east
      node: k8s-1
      service: web
      checks: [{name: alive}, {name: disk, status: warning, on-node: true}]
  - settle
  - expect: {table: checks, where: {cluster: west, peer: east}, count: 1}
  - expect: {table: instances, where: {cluster: west, peer: east, status: warning}, count: 1}
