version: 1
about: An agent comes back under a new name. Its node moves, and the failed old name stays unlisted.
world:
  clusters:
    dc1: {agents: [n1]}
steps:
  - add-service: {agent: n1, service: web, checks: [{name: alive}]}
  - rename-agent: {agent: n1, node: n1-b}
  - settle
  - expect: {table: members, where: {agent: n1, state: failed}, count: 1}
  - expect: {table: nodes, where: {node-id: dc1/n1}, count: 1}
  - expect: {table: instances, where: {node: n1-b, service: web, status: passing}, count: 1}
  - reap: {agent: n1}
  - expect: {table: members, where: {node-id: dc1/n1}, count: 1}
