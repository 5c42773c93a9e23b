version: 1
about: An agent's last write lands after it has left and been forgotten. The node that this makes must not pass for an external one.
world:
  clusters:
    dc1: {agents: [n1]}
steps:
  - delay-calls: {process: n1, op: register, by: 3s}
  - add-service: {agent: n1, service: web}
  - leave: {agent: n1}
  - wait: {until: {table: nodes, where: {node: n1}, count: 0}, within: 1s}
  - reap: {agent: n1}
  - wait: {until: {table: nodes, where: {node: n1}, count: 1}, within: 5s}
  - settle
  - expect: {table: nodes, where: {node: n1}, count: 0}
  - join: {agent: n1}
  - settle
  - expect: {table: instances, where: {node: n1, service: web}, count: 1}
