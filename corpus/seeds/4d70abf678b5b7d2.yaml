version: 1
seed: 1
world:
  clusters: {east: {}}
steps:
  - add-service: {agent: server-0, service: db, checks: [{name: ready}, {name: alive}]}
  - set-maintenance: {agent: server-0, service: db}
  - add-service: {agent: server-0, service: web}
  - add-check: {agent: server-0, service: web, check: alive, check-id: alive, ttl: 1s}
  - add-check: {agent: server-0, service: db, check: alive, check-id: alive, ttl: 1s}
