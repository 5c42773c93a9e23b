version: 1
seed: 244073
world:
  clusters: {east: {}}
steps:
  - add-check: {agent: server-0, check: alive, ttl: 1s}
  - add-check: {agent: server-0, check: alive, ttl: 1s}
  - rename-agent: {agent: server-0, node: server-0-b}
  - delay-calls: {process: server-0, by: 5s}
