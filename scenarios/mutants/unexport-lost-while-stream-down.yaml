version: 1
about: >-
  Guards against this mistake. Withdrawing an export was signalled only by a one-off delete message.
  A new stream sent the services still exported and gave the importer no way to learn which ones had
  gone.
source: "hashicorp/consul#14797"
catches-mutants: [unexport-lost-while-stream-down]
world:
  clusters: {east: {}, west: {}}
steps:
  - peer: {exporter: west, importer: east}
  - export: {cluster: west, to: east, service: web}
  - register: {cluster: west, node: ext-1, service: web}
  - change-leader: {cluster: west}
  - unexport: {cluster: west, to: east, service: web}
