version: 1
about: A restore takes a service's index back. A parked query must return at once, with the old data.
world:
  clusters:
    dc1: {agents: [n1]}
steps:
  - watch-service: {agent: n1, service: web}
  - register: {node: ext-1, service: web}
  - save-snapshot: {as: backup}
  - register: {node: ext-2, service: web}
  - wait: {until: {table: watches, where: {service: web, instances: 2}, count: 1}, within: 1s}
  - restore-snapshot: {from: backup}
  - wait: {until: {table: watches, where: {service: web, instances: 1}, count: 1}, within: 1s}
