version: 1
about: The agent is the authority for its node. A full sync restores what was deleted there, and removes a stray.
world:
  clusters:
    dc1: {agents: [n1]}
steps:
  - add-service: {agent: n1, service: web, checks: [{name: alive, status: warning}]}
  - expect: {table: instances, where: {service: web, status: warning}, count: 1}
  - deregister: {node: n1, service: web}
  - register: {node: n1, service: stray, skip-node-update: true}
  - crash: {process: n1, for: 2s}
  - settle
  - expect: {table: instances, where: {node: n1, service: web, status: warning}, count: 1}
  - expect: {table: instances, where: {service: stray}, count: 0}
