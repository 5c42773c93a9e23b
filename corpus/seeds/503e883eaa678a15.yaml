version: 1
about: "Reaches snapshot-refused."
seed: 116855
world:
  clusters: {east: {}, west: {}}
steps:
  - save-snapshot: {cluster: east, as: backup}
  - restore-snapshot: {cluster: east, from: backup, truncate: 15}
  - fail-calls: {process: east/server-0, applied: true}
  - peer: {exporter: west, importer: east}
  - wait: 2s
  - export: {cluster: west, to: east, service: web}
  - export: {cluster: west, to: east, namespace: shop, service: web}
  - export: {cluster: west, to: east, service: db}
