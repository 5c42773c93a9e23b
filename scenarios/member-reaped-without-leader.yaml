version: 1
about: Gossip forgets a failed member while the cluster has no leader. The next leader must still remove its node.
world:
  clusters:
    dc1: {servers: 3, agents: [n1]}
steps:
  - add-service: {agent: n1, service: web}
  - register: {node: database, service: postgres}
  - crash: {process: n1, outlast-settle: true}
  - wait: {until: {table: checks, where: {node: n1, check: serfHealth, status: critical}, count: 1}, within: 8s}
  - expect: {table: instances, where: {service: web, status: critical}, count: 1}
  - crash: {process: server-0}
  - crash: {process: server-1}
  - wait: 1s
  - reap: {agent: n1}
  - settle
  - expect: {table: nodes, where: {node: n1}, count: 0}
  - expect: {table: instances, where: {service: postgres}, count: 1}
