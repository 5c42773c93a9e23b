version: 1
about: "Reaches watch-expired."
seed: 832945
world:
  kubernetes: {}
steps:
  - apply-service: {name: web}
  - partition: {process: garbage-collector}
  - settle
  - pause: {process: api-server, after: {process: api-server, nth: 2}}
  - delete: {kind: Service, name: web}
  - apply-service: {name: web}
  - crash: {process: api-server, for: 1s}
  - wait: 10s
