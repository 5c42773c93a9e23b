version: 1
about: A namespace stays in deletion, and refuses a Deployment's ReplicaSet. The controller does not keep trying.
world:
  kubernetes: {}
steps:
  - apply-deployment: {name: web, namespace: shop}
  - fail-calls: {process: namespace-controller, outlast-settle: true}
  - delete-namespace: {namespace: shop}
