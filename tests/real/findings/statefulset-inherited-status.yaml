version: 1
about: >-
  A StatefulSet is deleted without its pods and made again, while a status update is on its way. The controller
  retries the update on the new set, whose observedGeneration then stays above its generation.
skip: [built-in]
world:
  kubernetes: {}
steps:
  - apply: &db
      objects:
        - apiVersion: apps/v1
          kind: StatefulSet
          metadata: {name: db}
          spec:
            selector: {matchLabels: {app: db}}
            template:
              metadata: {labels: {app: db}}
              spec: {containers: [{name: main, image: v1}]}
  - wait: 1s
  - delay-calls: {process: statefulset-controller, op: update-status, kind: StatefulSet, times: 1, by: 1s}
  - delete: {kind: StatefulSet, name: db, propagation: Orphan}
  - wait: 500ms
  - apply: *db
