version: 1
seed: 1
world:
  clusters: {east: {agents: [n1]}}
steps:
  - rename-agent: {agent: n1, node: ext-1}
  - register: {node: n1}
  - rename-agent: {agent: n1, node: n1, after: {process: server-0}}
