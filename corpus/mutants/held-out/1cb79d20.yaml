version: 1
about: >-
  The witness of this mistake. An update that conflicted with the server's cached copy of the object
  was refused at once, although it was the copy that was out of date.
source: "kubernetes/kubernetes#43152"
world:
  kubernetes: {}
steps:
  - apply-configmap: {name: settings, data: a}
  - stale-cache: {process: api-server, for: 3s}
  - patch: {kind: ConfigMap, name: settings, merge: {data: {value: b}}, answer: timeout}
  - patch:
      kind: ConfigMap
      name: settings
      merge: {metadata: {resourceVersion: "4"}, data: {value: c}}
      answer: ok
