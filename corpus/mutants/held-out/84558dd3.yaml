version: 1
about: >-
  The witness of this mistake. An owner that the collector had not yet seen was looked up in its
  dependent's namespace, even if its kind has none. It was not found there, so the dependent was
  deleted.
source: "kubernetes/kubernetes#57211"
world:
  kubernetes: {}
steps:
  - stale-cache: {process: garbage-collector, kind: Namespace, for: 5s}
  - apply-configmap: {name: first, namespace: team}
  - apply-configmap: {name: settings, owners: [{kind: Namespace, name: team}]}
  - settle
  - expect: {table: objects, where: {kind: ConfigMap, name: settings}, count: 1}
