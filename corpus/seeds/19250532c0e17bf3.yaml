version: 1
seed: 978216
world:
  clusters: {east: {}, west: {}}
steps:
  - peer: {exporter: west, importer: east}
  - export: {cluster: west, to: east, service: web}
  - lose: {outlast-settle: true}
  - register: {cluster: west, node: ext-1, service: web}
