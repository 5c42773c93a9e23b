version: 1
about: "Reaches watch-expired."
seed: 1
world:
  kubernetes: {}
steps:
  - apply-service: {name: web}
  - pause: {process: api-server}
  - crash: {process: api-server, for: 1s}
  - wait: 10s
