version: 1
about: "Reaches check-not-listed-yet, catalog-loss-repaired, name-guard-refused."
seed: 133504
world:
  clusters: {east: {agents: [n1]}}
steps:
  - break-streams: {process: scheduler}
  - slow-check-registration: {agent: n1, delay: 1s, check: alive}
  - break-streams: {process: server-0}
  - reorder: {process: server-0}
  - run-job: {job: web, tasks: [side, main], checks: [{name: alive}, {name: ready}]}
  - stale-cache: {process: server-0}
  - wait: 3s
  - remove-service: {agent: n1, service: web}
  - fail-calls: {process: n1-client, times: 1}
  - register: {node: ext-1, service: web}
  - wait: 2s
  - replace-agent: {agent: server-0}
  - wait: 1s
  - register: {node: ext-1, service: web, checks: [{name: alive}]}
  - wait: 2s
  - watch-service: {agent: server-0, service: web}
  - register: {node: ext-1}
  - register: {node: ext-1}
  - register: {node: ext-2, node-id: id-2, namespace: shop, service: web}
  - run-job: {job: db, checks: [{name: alive, on-update: ignore_warnings, status: warning}]}
  - register: {node: ext-2, node-id: id-1, namespace: shop, service: db}
  - register: {node: ext-1, service: web, checks: [{name: alive, on-node: true}, {name: ready}]}
  - replace-agent: {agent: server-0}
  - wait: 1s
  - crash: {process: scheduler}
  - watch-service: {agent: n1, service: web}
  - register: {node: n1, service: web, checks: [{name: alive}, {name: ready}]}
  - register: {node: ext-1, checks: [{name: ready}]}
