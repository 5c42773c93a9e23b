version: 1
about: >-
  Guards against this mistake. The exporter skips an update identical to the last one it sent. When
  a mesh service left the export list, its per-stream entry and last-sent version were kept.
source: "hashicorp/consul#23377"
catches-mutants: [reexport-suppressed-as-duplicate]
world:
  clusters: {east: {}, west: {}}
steps:
  - peer: {exporter: west, importer: east}
  - export: {cluster: west, to: east, service: web}
  - register: {cluster: west, node: ext-1, service: web}
  - unexport: {cluster: west, to: east, service: web}
  - export: {cluster: west, to: east, service: web}
