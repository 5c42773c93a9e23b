version: 1
about: >
  A Deployment is scaled while its rollout is stuck. Both ReplicaSets grow in proportion.
world: {kubernetes: {}}
steps:
  - apply-deployment: {name: web, replicas: 10, max-surge: 3, max-unavailable: 2}
  - settle
  - apply-deployment: {name: web, template: broken}
  - settle
  - expect: {table: replicasets, where: {template: v1, replicas: 8}, count: 1}
  - apply-deployment: {name: web, replicas: 15}
  - settle
  - expect: {table: replicasets, where: {template: v1, replicas: 11}, count: 1}
  - expect: {table: replicasets, where: {template: broken, replicas: 7}, count: 1}
