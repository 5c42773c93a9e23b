version: 1
about: >-
  Guards against this mistake. The importer wrote the nodes, instances and checks in each update but
  never compared them with what it had stored, so omissions deleted nothing.
source: "hashicorp/consul#13367"
catches-mutants: [import-only-upserts]
world:
  clusters: {east: {}, west: {agents: [n1]}}
steps:
  - peer: {exporter: east, importer: west}
  - export: {cluster: west, to: east, service: web}
  - register: {cluster: west, node: ext-1, service: web}
  - run-job: {cluster: west, job: web, count: 0}
  - run-job: {cluster: west, job: web, checks: [{name: alive, status: warning}], auto-revert: true}
