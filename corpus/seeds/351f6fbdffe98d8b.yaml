version: 1
about: "Reaches allocation-replaced, pod-replaced, revision-rolled-back, scaled-down."
seed: 969658
world:
  kubernetes: {}
  clusters: {east: {agents: [n1]}}
steps:
  - run-job: {job: web, namespace: shop, count: 3, tasks: [main, side], checks: [{name: alive}, {name: alive}], deadline: 14s, progress-deadline: 20s}
  - run-job: {job: web, namespace: shop, count: 3, checks: [{name: alive}]}
  - apply-statefulset: {name: db, replicas: 3}
  - add-service: {agent: n1, service: db, checks: [{name: alive}]}
  - apply-statefulset: {name: db, template: v2}
  - wait: 1s
  - apply-statefulset: {name: db, replicas: 1, template: v1}
  - register: {node: ext-1, namespace: shop, service: web}
  - run-job: {job: web, namespace: shop, count: 3, image: v2, tasks: [side, main], restarts: 0, checks: [{name: alive, status: warning}]}
  - wait: 30s
  - apply-statefulset: {name: db, replicas: 2, template: v2, partition: 2}
  - wait: 40s
  - register: {node: ext-1, namespace: shop, service: web, checks: [{name: alive}]}
  - apply-statefulset: {name: web}
  - register: {node: ext-1, namespace: shop, service: db}
  - apply-statefulset: {name: web}
  - apply-statefulset: {name: web, namespace: shop, replicas: 2}
  - crash: {process: api-server, for: 1s}
  - exit-task: {job: web, namespace: shop}
  - wait: 40s
  - run-job: {job: web, namespace: shop, count: 0, checks: [{name: alive}]}
  - replace-agent: {agent: n1}
  - register: {node: n1, namespace: shop, service: web, checks: [{name: alive}], background: true}
  - replace-agent: {agent: n1}
  - break-streams: {process: n1}
  - run-job: {job: web, namespace: shop, count: 3, checks: [{name: alive, service: db}, {name: alive}]}
  - apply-configmap: {name: web, owners: [{kind: Service, name: web}]}
  - run-job: {job: web, namespace: shop, count: 3, restarts: 0, checks: [{name: alive}, {name: alive, service: db}]}
  - register: {node: ext-1, service: db, checks: [{name: alive}]}
  - add-service: {agent: server-0, service: db, checks: [{name: alive}]}
  - duplicate
  - watch-service: {agent: n1, service: db}
  - apply-statefulset: {name: db, replicas: 1}
