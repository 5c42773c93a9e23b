version: 1
about: "Reaches node-renamed."
seed: 1
world:
  clusters: {east: {servers: 3, agents: [n1]}}
steps:
  - register: {node: ext-1, node-id: id-1}
  - add-service: {agent: n1, service: web}
  - replace-agent: {agent: server-0}
  - add-service: {agent: n1, service: db, checks: [{name: alive}]}
  - leave: {agent: n1}
  - wait: 1s
  - register: {node: n1, node-id: id-1}
  - reap: {agent: n1}
  - deregister: {node: n1, service: web}
  - lose: {outlast-settle: true}
