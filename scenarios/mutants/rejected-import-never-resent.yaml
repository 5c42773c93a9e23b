version: 1
about: >-
  Guards against this mistake. The exporter records a NACK and sends nothing again.
source: "read in Consul's peer stream source"
catches-mutants: [rejected-import-never-resent]
world:
  clusters: {east: {}, west: {}}
steps:
  - fail-calls: {process: west/server-0, kind: Instance}
  - peer: {exporter: east, importer: west}
  - export: {cluster: east, to: west, service: web}
  - register: {cluster: east, node: ext-1, service: web}
