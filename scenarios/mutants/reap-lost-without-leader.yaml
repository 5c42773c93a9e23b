version: 1
about: >-
  Guards against this mistake. A reaped member was deregistered only in response to the reap event.
  The periodic reconcile walked the present members, so it never looked at catalog nodes that gossip
  had forgotten.
source: "hashicorp/consul#15"
catches-mutants: [reap-lost-without-leader]
world:
  clusters: {east: {}, west: {servers: 2}}
steps:
  - save-snapshot: {cluster: west, as: backup}
  - restore-snapshot: {cluster: east, from: backup}
