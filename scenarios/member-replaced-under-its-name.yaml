version: 1
about: A machine is rebuilt so quickly that gossip never sees it fail. Its old node must give way.
catches: [restore-keeps-dead-nodes]
world:
  clusters:
    dc1: {agents: [n1]}
steps:
  - add-service: {agent: n1, service: web}
  - replace-agent: {agent: n1}
  - settle
  - expect: {table: nodes, where: {node: n1, node-id: dc1/n1+}, count: 1}
  - expect: {table: instances, where: {service: web}, count: 0}
