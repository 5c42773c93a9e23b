version: 1
about: >-
  Guards against this mistake. After a broken watch, the informer listed again and accepted data of
  any age, so a lagging server could hand it a state older than the one it had seen.
source: "kubernetes/kubernetes#83520"
catches-mutants: [relist-goes-back-in-time]
world:
  kubernetes: {api-servers: 2}
steps:
  - apply-service: {name: web}
  - stale-relist: {process: service-controller, server: api-server}
  - delete: {kind: Service, name: web}
