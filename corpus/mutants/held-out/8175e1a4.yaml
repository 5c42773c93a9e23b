version: 1
about: >-
  The witness of this mistake. A Service that the controller saw for the first time was synced only
  if it wanted a load balancer or was being deleted. One whose type had changed while the controller
  was down kept its load balancer.
source: "kubernetes/kubernetes#79372"
world:
  kubernetes: {}
steps:
  - apply-service: {name: web, type: LoadBalancer}
  - wait: 2s
  - crash: {process: service-controller, for: 2s}
  - apply-service: {name: web, type: ClusterIP}
  - settle
  - expect: {table: cloud-resources, count: 0}
