version: 1
about: What a user sets on a service shows at its agent, in the catalog and in a watcher's view.
world:
  clusters: {east: {agents: [n1, n2]}, west: {}}
steps:
  - watch-service: {cluster: east, agent: n2, service: web}
  - export: {cluster: east, to: west, service: web}
  - add-service:
      {cluster: east, agent: n1, service: web, port: 80, service-address: db.example, meta: [tier=front],
       weights: {passing: 10}, checks: [{name: ran, ttl: 2h}]}
  - update-check: {cluster: east, agent: n1, service: web, check: ran, status: warning, output: busy}
  - wait: 1s
  - expect: {table: agent-checks, where: {agent: n1, check: ran, output: busy, ttl: 2h}, count: 1}
  - expect: {table: instances, where: {service-address: db.example, passing-weight: 10}, count: 1}
  - expect: {table: meta, where: {service: web, key: tier, value: front}, count: 1}
  - expect: {table: exports, where: {to: west, service: web}, count: 1}
  - expect: {table: watched-instances, where: {agent: n2, node: n1, port: 80, status: warning}, count: 1}
  - settle
  - expect: {table: watched-instances, where: {agent: n2, status: critical}, count: 1}
