version: 1
seed: 1
world:
  clusters: {east: {agents: [n1]}}
steps:
  - add-service: {agent: n1, service: web, tag-override: true}
  - register: {node: n1, service: web, tags: [blue]}
  - add-service: {agent: n1, namespace: shop, service: web}
