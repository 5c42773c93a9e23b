version: 1
about: "Reaches old-pods-awaited."
seed: 1
world:
  kubernetes: {}
steps:
  - apply-deployment: {name: web, strategy: Recreate}
  - wait: 1s
  - pause: {process: kubelet, for: 3s}
  - apply-deployment: {name: web, template: v2}
