version: 1
about: "Reaches relist-met-lagging-server."
seed: 204362
world:
  kubernetes: {api-servers: 2}
steps:
  - apply-service: {name: web}
  - stale-relist: {process: statefulset-controller, after: {process: api-server, op: read-index, nth: 2}}
  - apply-statefulset: {name: web}
  - break-streams: {process: api-server, after: {process: garbage-collector, op: watch}}
  - crash: {process: garbage-collector, for: 100ms}
  - crash: {process: garbage-collector, for: 100ms, after: {process: garbage-collector}}
  - apply-configmap: {name: web, owners: [{kind: Service, name: web}, {kind: StatefulSet, name: web}]}
  - wait: 2s
