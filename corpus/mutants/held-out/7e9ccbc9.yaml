version: 1
about: >-
  The witness of this mistake. An agent's full sync examined only the entries that the catalog
  listed. One that the servers had lost still counted as in sync, until the agent restarted.
source: "hashicorp/consul#839"
world:
  clusters: {east: {agents: [n1]}}
steps:
  - add-service: {agent: n1, service: web}
  - wait: 1s
  - deregister: {node: n1, service: web}
  - settle
  - expect: {table: instances, where: {service: web}, count: 1}
