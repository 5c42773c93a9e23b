version: 1
about: >-
  Guards against this mistake. The delete handler read the object, saw no finalizers, and then
  removed it without checking that it was still the same version.
source: "kubernetes/kubernetes#77988"
catches-mutants: [delete-races-finalizer-add]
seed: 384609
world:
  kubernetes: {}
steps:
  - apply-service: {name: web, type: LoadBalancer}
  - delete: {kind: Service, name: web}
