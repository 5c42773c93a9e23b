version: 1
name: a
about: "a controller never released its finalizer (objects Service shop/web): expected stalemate.example/drain removed, but found version 4; uid 0fe0; ClusterIP; finalizers stalemate.example/drain; being deleted"
seed: 1
defects: [cleanup-relies-on-frozen-spec]
world:
  kubernetes: {}
steps:
  - apply-service: {name: web, namespace: shop, drain-on-delete: true}
  - delete-namespace: {namespace: shop}
