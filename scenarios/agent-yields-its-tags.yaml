version: 1
about: A full sync puts an agent's tags back, except on a service that lets the catalog override them.
world:
  clusters: {dc1: {agents: [n1]}}
steps:
  - add-service: {agent: n1, service: web, tags: [blue]}
  - add-service: {agent: n1, service: db, tags: [blue], tag-override: true, checks: [name: alive]}
  - settle
  - register: {node: n1, skip-node-update: true, service: web, tags: [green]}
  - register: {node: n1, skip-node-update: true, service: db, tags: [green]}
  - settle
  - expect: {table: tags, where: {service: web, tag: blue}, count: 1}
  - expect: {table: tags, where: {service: db, tag: green}, count: 1}
  - remove-service: {agent: n1, service: db}
  - add-service: {agent: n1, service: db, tags: [blue], tag-override: true}
  - expect: {table: tags, where: {tag: green}, count: 0}
