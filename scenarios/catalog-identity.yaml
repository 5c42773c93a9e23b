version: 1
about: A known ID under a new name is a rename, a new ID under an unguarded name is a takeover, and a live member keeps its name.
world:
  clusters:
    dc1: {agents: [n1]}
steps:
  - register: {node: old, node-id: first, service: web}
  - register: {node: new, node-id: first, service: db}
  - expect: {table: nodes, where: {node: old}, count: 0}
  - expect: {table: instances, where: {service: web}, count: 0}
  - register: {node: NEW, node-id: second}
  - expect: {table: nodes, where: {node: NEW, node-id: second}, count: 1}
  - expect: {table: instances, where: {service: db}, count: 1}
  - register: {node: n1, node-id: impostor, service: web, answer: refused}
  - expect: {table: instances, where: {node: n1}, count: 0}
