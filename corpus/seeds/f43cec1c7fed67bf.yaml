version: 1
seed: 1
world:
  clusters: {east: {agents: [n1]}}
steps:
  - add-service: {agent: n1, service: web, checks: [{name: alive, ttl: 1s}]}
  - leave: {agent: n1}
  - update-check: {agent: n1, service: web, check: alive}
