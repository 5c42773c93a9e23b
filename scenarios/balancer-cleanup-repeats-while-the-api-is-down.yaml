version: 1
about: >-
  The API server stays down after a load balancer has been deleted, so the controller cannot record that.
  It keeps trying the whole cleanup again, which the fault explains.
world:
  kubernetes: {}
steps:
  - apply-service: {name: web, type: LoadBalancer}
  - wait: 1s
  - apply-service: {name: web, type: ClusterIP}
  - crash: {process: api-server, outlast-settle: true}
