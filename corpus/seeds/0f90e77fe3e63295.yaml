version: 1
about: "Reaches template-hash-collision, progress-deadline-exceeded, scaled-in-proportion, deployment-rolled-back, replica-set-trimmed."
seed: 1
world:
  kubernetes: {}
steps:
  - collide-replicaset: {deployment: web, template: v1}
  - apply-deployment: {name: web, replicas: 2, progress-deadline: 5s, history-limit: 0}
  - wait: 1s
  - apply-deployment: {name: web, template: broken}
  - wait: 10s
  - apply-deployment: {name: web, replicas: 3}
  - wait: 1s
  - apply-deployment: {name: web, template: v1}
