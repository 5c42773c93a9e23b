version: 1
about: "Reaches no-leader, agent-sync-failed, write-raced, sync-retried."
seed: 116484
world:
  kubernetes: {api-servers: 2}
  clusters: {east: {agents: [n1, n2]}, west: {agents: [n1]}}
steps:
  - delay: {by: 1s, for: 10s, after: {process: api-server, nth: 5}}
  - apply-service: {name: web, namespace: shop}
  - apply-service: {name: web, drain-on-delete: true}
  - apply-service: {name: web}
  - apply-service: {name: web, type: LoadBalancer, internal: true}
  - apply-service: {name: web, type: ClusterIP}
  - export: {cluster: west, to: east, service: web}
  - apply-statefulset: {name: db, replicas: 3}
  - apply-statefulset: {name: db, namespace: shop, replicas: 3}
  - run-job: {cluster: east, job: db, namespace: shop, background: true}
  - run-job: {cluster: east, job: web}
  - apply-service: {name: db, type: LoadBalancer}
  - register: {cluster: west, node: ext-1, node-id: id-1, service: db, port: 202, checks: [{name: alive, status: warning}]}
  - add-service: {cluster: west, agent: n1, service: web, port: 80, checks: [{name: alive, status: passing, ttl: 1m}]}
  - apply-service: {name: web, type: LoadBalancer}
  - apply-service: {name: db, drain-on-delete: true}
  - run-job: {cluster: east, job: web, namespace: shop, lifecycle-tasks: [{hook: poststop}], checks: [], deadline: 20s, progress-deadline: 0s, auto-promote: true}
  - apply-service: {name: db, type: LoadBalancer}
  - wait: 1s
  - run-job: {cluster: west, job: web, lifecycle-tasks: [{hook: poststop, sidecar: false}], checks: [{name: "${NOMAD_TASK_NAME}-${NOMAD_JOB_NAME}", service: web, owner: group, status: critical}, {name: "${NOMAD_TASK_NAME}-${NOMAD_JOB_NAME}", service: web}], health-check: task_states, deadline: 20s, progress-deadline: 25s, auto-promote: true}
  - apply-service: {name: db, type: ClusterIP}
  - apply-service: {name: db, drain-on-delete: false}
  - reorder: {process: garbage-collector}
  - unpeer: {cluster: west, peer: east}
  - stale-cache: {process: garbage-collector}
  - apply-statefulset: {name: db, replicas: 2}
  - peer: {exporter: east, importer: west}
  - export: {cluster: west, to: east, namespace: shop, service: "*"}
  - delete-namespace: {namespace: shop}
  - register: {cluster: west, node: n1, namespace: shop, service: web}
  - save-snapshot: {cluster: east, as: backup}
  - run-job: {cluster: west, job: web, checks: [], health-check: task_states, deadline: 20s, progress-deadline: 0s}
  - export: {cluster: west, to: east, namespace: default, service: web}
  - stale-relist: {process: statefulset-controller, for: 10s}
  - apply-configmap: {name: web, namespace: default, data: a}
