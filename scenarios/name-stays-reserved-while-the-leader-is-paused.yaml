version: 1
about: Only the leader can free an agent's name. While it is paused, the agent's refused retries are the fault's doing.
world:
  clusters: {east: {servers: 2, agents: [n1]}}
steps:
  - pause: {process: server-0, outlast-settle: true}
  - register: {node: n1}
  - register: {node: n1, node-id: id-1}
