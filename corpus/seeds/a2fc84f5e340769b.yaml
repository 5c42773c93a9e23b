version: 1
seed: 4020
world:
  clusters: {east: {servers: 3}}
steps:
  - rename-agent: {agent: server-1, node: server-1-b}
  - replace-agent: {agent: server-1}
  - replace-agent: {agent: server-2}
  - lose
  - add-service: {agent: server-0, service: web}
  - wait: 20s
