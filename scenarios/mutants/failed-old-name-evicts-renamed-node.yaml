version: 1
about: >-
  Guards against this mistake. For a failed member with no catalog entry, the leader registered the
  node in order to mark it critical. After a rename that registration carried the live node's ID and
  so replaced it.
source: "hashicorp/consul#5520"
catches-mutants: [failed-old-name-evicts-renamed-node]
world:
  clusters: {east: {agents: [n1]}}
steps:
  - rename-agent: {agent: n1, node: n1-b}
  - add-service: {agent: n1, service: web}
