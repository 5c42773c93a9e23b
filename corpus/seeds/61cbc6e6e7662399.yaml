version: 1
seed: 1
world:
  kubernetes: {}
steps:
  - apply-service: {name: web, type: LoadBalancer, traffic-policy: Local}
  - wait: 1s
  - apply-service: {name: web, type: ClusterIP}
  - fail-calls: {process: service-controller, op: delete}
  - apply-service: {name: web, type: LoadBalancer}
