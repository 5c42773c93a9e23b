version: 1
about: >-
  The witness of this mistake. A set made a missing claim only as it made the pod, and a claim that
  was being deleted counted as present. So the new pod never got a claim that would last.
source: "kubernetes/kubernetes#113270"
world:
  kubernetes: {}
steps:
  - apply-set-with-claims: {name: db}
  - wait: 2s
  - delete: {kind: PersistentVolumeClaim, name: data-db-0}
  - pause: {process: volume-controller, for: 2s}
  - pause: {process: kubelet, for: 5s}
  - delete-pod: {name: db-0, force: true}
  - settle
  - expect: {table: claims, where: {name: data-db-0, deleting: false}, count: 1}
