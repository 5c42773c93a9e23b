version: 1
about: >-
  Guards against this mistake. Whether a load balancer needed cleanup was judged from one of its
  parts, the forwarding rule, which can be gone while other parts remain.
source: "kubernetes/kubernetes#91392"
catches-mutants: [half-deleted-load-balancer-looks-gone]
world:
  kubernetes: {}
steps:
  - apply-service: {name: web, type: LoadBalancer}
  - lose-replies: {process: service-controller, kind: address}
  - wait: 1s
  - delete: {kind: Service, name: web}
