version: 1
seed: 1
world:
  clusters: {east: {}}
steps:
  - add-service: {agent: server-0, service: web, checks: [{name: ready}, {name: alive, ttl: 2s}]}
  - add-check: {agent: server-0, service: web, check: alive, check-id: alive, ttl: 1s, deregister-after: 1s}
  - rename-agent: {agent: server-0, node: server-0-b}
