version: 1
about: "Reaches pod-replaced, revision-rolled-back, allocation-failed, check-not-listed-yet."
seed: 302446
world:
  kubernetes: {}
  clusters: {east: {agents: [n1, n2]}}
steps:
  - run-job: {job: web, namespace: shop, count: 3, tasks: [main, side], checks: [{name: alive}, {name: alive}], deadline: 14s}
  - run-job: {job: web, namespace: shop, count: 3, checks: [{name: alive}]}
  - add-service: {agent: n1, service: db, checks: [{name: alive}]}
  - apply-statefulset: {name: db, template: v2}
  - apply-statefulset: {name: db, template: v1}
  - run-job: {job: web, namespace: shop, count: 3, tasks: [side, main], restarts: 0, checks: [{name: alive, status: warning}]}
  - wait: 1s
  - apply-statefulset: {name: db, template: v2, partition: 1}
  - wait: 1s
  - register: {node: ext-1, namespace: shop, service: web, checks: [{name: alive}]}
  - apply-statefulset: {name: db, replicas: 3}
  - apply-statefulset: {name: web}
  - register: {node: ext-1, namespace: shop, service: db}
  - apply-statefulset: {name: web}
  - apply-statefulset: {name: web, namespace: shop}
  - crash: {process: api-server, for: 1s}
  - exit-task: {job: web, namespace: shop}
  - wait: 40s
  - run-job: {job: web, namespace: shop, count: 0, checks: [{name: alive}]}
  - replace-agent: {agent: n1}
  - register: {node: n1, namespace: shop, service: web, background: true}
  - replace-agent: {agent: n1}
  - break-streams: {process: n1}
  - delete: {kind: Pod, name: db-0, propagation: Orphan}
  - run-job: {job: web, namespace: shop, count: 3, checks: [{name: alive, service: db}, {name: alive}]}
  - run-job: {job: web, namespace: shop, count: 3, checks: [{name: alive}, {name: alive, service: db}]}
  - register: {node: ext-1, service: db, checks: [{name: alive}]}
  - add-service: {agent: server-0, service: db, checks: [{name: alive}]}
  - duplicate
  - watch-service: {agent: n1, service: db}
  - apply-statefulset: {name: db, replicas: 1}
  - run-job: {job: db, checks: [{name: alive}], canaries: 1}
  - update-check: {agent: n1, namespace: shop, service: web, check: alive, output: busy}
  - replace-agent: {agent: server-0}
