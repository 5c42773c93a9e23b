version: 1
about: >-
  Guards against this mistake. A Service left the store at once, and the only record that its load
  balancer needed deleting was in the controller's memory.
source: "kubernetes/kubernetes#53451"
catches-mutants: [load-balancer-without-finalizer]
world:
  kubernetes: {}
steps:
  - apply-service: {name: web, namespace: shop, type: LoadBalancer}
  - break-streams: {process: service-controller}
  - delete-namespace: {namespace: shop}
