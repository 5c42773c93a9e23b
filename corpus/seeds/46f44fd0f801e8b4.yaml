version: 1
about: "Reaches peering-terminated, imports-cleared."
seed: 1
world:
  clusters: {east: {agents: [n1, n2]}, west: {}}
steps:
  - peer: {exporter: west, importer: east}
  - export: {cluster: west, to: east, service: "*"}
  - register: {cluster: west, node: ext-1, service: web, checks: [{name: alive}, {name: alive, on-node: true}]}
  - query-catalog: {cluster: west, list: instances, name: web}
  - fail-calls: {process: east/server-0, times: 1}
  - lose-replies: {process: west/server-0}
  - unpeer: {cluster: west, peer: east}
  - stop-job: {cluster: east, job: web}
  - register: {cluster: east, node: ext-1, node-id: id-1}
  - register: {cluster: east, node: ext-2, node-id: id-1}
