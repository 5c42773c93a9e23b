version: 1
about: "Reaches no-leader, agent-sync-failed, write-raced, sync-retried."
seed: 682664
world:
  kubernetes: {}
  clusters: {east: {agents: [n1]}, west: {servers: 3, agents: [n1]}}
steps:
  - delay: {by: 1s, for: 10s, after: {process: api-server, nth: 5}}
  - apply-service: {name: web, namespace: shop}
  - apply-service: {name: web, traffic-policy: Local, drain-on-delete: true}
  - apply-service: {name: web, namespace: shop}
  - apply-service: {name: web, type: LoadBalancer}
  - apply-service: {name: web, type: ClusterIP}
  - apply-service: {name: db, type: LoadBalancer}
  - apply-service: {name: web, type: LoadBalancer}
  - wait: 5ms
  - apply-service: {name: db, drain-on-delete: true}
  - apply-service: {name: db, type: ClusterIP}
  - apply-service: {name: db, type: LoadBalancer}
  - wait: 1s
  - apply-service: {name: db, type: ClusterIP}
  - apply-service: {name: db, drain-on-delete: false}
  - reorder: {process: garbage-collector}
  - stale-cache: {process: garbage-collector}
  - apply-service: {name: db, traffic-policy: Local}
  - apply-statefulset: {name: db, replicas: 2, partition: 1}
  - peer: {exporter: east, importer: west}
  - export: {cluster: west, to: east, namespace: shop, service: "*"}
  - register: {cluster: west, node: n1, namespace: shop, service: web}
  - save-snapshot: {cluster: east, as: backup}
  - run-job: {cluster: east, job: web, checks: [{name: alive, owner: group}, {name: alive, status: warning}], deadline: 14s, progress-deadline: 20s}
