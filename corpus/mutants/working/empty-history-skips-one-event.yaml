version: 1
about: >-
  The witness of this mistake. A server with no events in its history accepted a watch from one
  version before its own. The watcher never heard of the change between the two.
source: "kubernetes/kubernetes#49992"
world:
  kubernetes: {}
steps:
  - apply-configmap: {name: settings}
  - pause:
      process: statefulset-controller
      for: 4s
      after: {process: statefulset-controller, op: list, kind: StatefulSet}
  - break-streams: {process: statefulset-controller, kind: StatefulSet}
  - wait: 2s
  - apply-statefulset: {name: web}
  - crash: {process: api-server, for: 100ms}
  - wait: 5s
  - settle
  - expect: {table: pods, where: {ready: true}, count: 1}
