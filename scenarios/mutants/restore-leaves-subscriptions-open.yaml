version: 1
about: >-
  Guards against this mistake. A restore replaced the store but closed the subscriptions of only
  some topics, so the other subscribers were not told that their data was void.
source: "hashicorp/consul#20642"
catches-mutants: [restore-leaves-subscriptions-open]
world:
  clusters: {east: {}, west: {}}
steps:
  - register: {cluster: east, node: ext-1, service: web}
  - watch-service: {cluster: east, agent: server-0, service: web}
  - save-snapshot: {cluster: west, as: backup}
  - restore-snapshot: {cluster: east, from: backup}
