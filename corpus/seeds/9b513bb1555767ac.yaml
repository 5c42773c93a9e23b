version: 1
seed: 397379
world:
  clusters: {east: {}}
steps:
  - partition: {process: server-0}
  - wait: 22s
  - reap: {agent: server-0}
