version: 1
about: A dependent that gets a new owner survives the delete that was already on its way.
source: "kubernetes/kubernetes#114603"
world:
  kubernetes: {}
steps:
  - apply-configmap: {name: first}
  - apply-configmap: {name: second}
  - apply-configmap: {name: settings, owners: [{kind: ConfigMap, name: first}]}
  - delay-calls: {process: garbage-collector, op: delete, by: 2s, times: 1}
  - delete: {kind: ConfigMap, name: first}
  - wait: 1s
  - apply-configmap: {name: settings, owners: [{kind: ConfigMap, name: second}], answer: ok}
  - settle
  - expect: {table: objects, where: {name: settings, owner: second}, count: 1}
