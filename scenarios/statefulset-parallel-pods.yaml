version: 1
about: With parallel pod management, a pod that never gets ready holds up no other. In order, it holds up the rest.
world:
  kubernetes: {}
steps:
  - apply-statefulset: {name: web, replicas: 3, template: broken, parallel: true}
  - apply-statefulset: {name: db, replicas: 3, template: broken}
  - settle
  - expect: {table: pods, where: {owner: web, ready: false}, count: 3}
  - expect: {table: pods, where: {owner: db}, count: 1}
