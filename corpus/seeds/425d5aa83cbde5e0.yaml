version: 1
about: "Reaches history-trimmed, balancer-rebuilt, finalizing-spec-edited, stale-owner-noticed."
seed: 289596
world:
  kubernetes: {}
  clusters: {east: {servers: 3}}
steps:
  - register: {node: ext-1}
  - apply-statefulset: {name: web, namespace: shop}
  - change-leader: {to: server-0}
  - apply-statefulset: {name: web, replicas: 0, template: v2}
  - apply-statefulset: {name: web, template: v1, history-limit: 0}
  - apply-service: {name: web}
  - apply-service: {name: db, type: LoadBalancer, traffic-policy: Local}
  - apply-service: {name: db, internal: true, traffic-policy: Cluster, drain-on-delete: true}
  - wait: 100ms
  - apply-service: {name: db, internal: false}
  - wait: 100ms
  - fail-calls: {process: service-controller}
  - crash: {process: api-server, for: 100ms}
  - wait: 1s
  - pause: {process: garbage-collector}
  - delete: {kind: Service, name: web}
  - apply-service: {name: web}
  - delete: {kind: Service, name: db, propagation: Orphan}
  - apply-service: {name: db, ports: [1]}
  - register: {node: ext-2, service: web}
  - register: {node: ext-2, service: web, tags: [blue], checks: [{name: alive}]}
  - deregister: {node: ext-2}
  - apply-statefulset: {name: web, template: v2}
  - delete: {kind: StatefulSet, name: web, namespace: shop}
  - apply-statefulset: {name: db}
  - delete: {kind: StatefulSet, name: db, propagation: Orphan}
  - settle
  - apply-statefulset: {name: db}
  - delete: {kind: StatefulSet, name: db, propagation: Foreground}
  - wait: 1s
  - stale-relist: {process: garbage-collector}
  - apply-statefulset: {name: db}
