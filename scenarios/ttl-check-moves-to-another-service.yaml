version: 1
about: A check's ID is registered for another service. It keeps its status, and outlives its first owner.
world:
  clusters: {dc1: {agents: [n1]}}
steps:
  - add-service: {agent: n1, service: web}
  - add-service: {agent: n1, service: db}
  - add-check: {agent: n1, service: web, check: alive, check-id: shared, ttl: 1m}
  - update-check: {agent: n1, check: shared, status: warning}
  - update-check: {agent: n1, check: shared, status: warning, output: slow}
  - add-check: {agent: n1, service: db, check: alive, check-id: shared, ttl: 1m}
  - remove-service: {agent: n1, service: web}
  - expect: {table: checks, where: {service: db, status: warning}, count: 1}
  - remove-check: {agent: n1, check: shared}
  - update-check: {agent: n1, check: shared, answer: refused}
  - wait: {until: {table: checks, where: {check: alive}, count: 0}, within: 100ms}
