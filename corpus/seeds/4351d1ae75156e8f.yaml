version: 1
about: "Reaches kept-for-second-owner, relist-found-deletion."
seed: 785298
world:
  kubernetes: {api-servers: 2}
steps:
  - apply-statefulset: {name: db, replicas: 3}
  - apply-statefulset: {name: web, replicas: 3}
  - settle
  - delete: {kind: Pod, name: web-0}
  - wait: 1s
  - apply-configmap: {name: web, owners: [{kind: Pod, name: web-1}, {kind: Pod, name: web-0}]}
  - delete: {kind: Pod, name: web-1}
  - break-streams: {process: api-server-1}
