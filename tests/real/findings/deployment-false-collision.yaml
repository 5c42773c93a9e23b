version: 1
about: >-
  A Deployment is deleted and made again while its controller's ReplicaSet cache lags. The controller takes
  its own new ReplicaSet for a hash collision, and makes a second one of the same template.
skip: [built-in]
world:
  kubernetes: {}
steps:
  - apply-deployment: {name: web, template: v1}
  - wait: 1s
  - stale-cache: {process: deployment-controller, kind: ReplicaSet, for: 2s}
  - delete: {kind: Deployment, name: web}
  - wait: 1s
  - apply-deployment: {name: web, template: v1}
