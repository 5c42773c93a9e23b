version: 1
about: >-
  The witness of this mistake. When the namespace controller read a namespace again, it did not
  compare UIDs. A retry could go on with a new namespace of the same name, which nobody had deleted.
source: "kubernetes/kubernetes#34298"
world:
  kubernetes: {}
steps:
  - apply-configmap: {name: old, namespace: team}
  - stale-cache:
      process: namespace-controller
      for: 30s
      after: {process: namespace-controller, op: patch}
  - lose-replies: {process: namespace-controller, op: patch, times: 1}
  - delete-namespace: {namespace: team}
  - wait: {until: {table: namespaces, where: {name: team}, count: 0}, within: 30s}
  - apply-configmap: {name: new, namespace: team}
  - wait: 30s
  - settle
  - expect: {table: objects, where: {kind: ConfigMap, name: new}, count: 1}
