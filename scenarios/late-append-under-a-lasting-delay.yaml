version: 1
about: The log refuses an append that a lasting fault delayed. That is the fault's doing, and no write at rest.
world:
  kubernetes: {}
steps:
  - apply-service: {name: web, namespace: shop, type: LoadBalancer}
  - delay-calls: {process: api-server, kind: Service, by: 20s, outlast-settle: true}
  - delete-namespace: {namespace: shop}
