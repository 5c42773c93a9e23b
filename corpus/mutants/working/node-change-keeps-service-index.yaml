version: 1
about: >-
  The witness of this mistake. A change to a node did not raise the indexes of its services,
  although their health listings include the node.
source: "hashicorp/consul#5458"
world:
  clusters: {east: {agents: [n1]}}
steps:
  - register: {node: ext-1, address: 192.0.2.1, service: web}
  - watch-service: {agent: n1, service: web}
  - wait: 1s
  - register: {node: ext-1, address: 192.0.2.2}
