version: 1
about: >
  A rolling update to an image that never runs keeps the old pods, and fails at its deadline.
  Going back to the first template uses the first ReplicaSet again, under a new revision.
world: {kubernetes: {}}
steps:
  - apply-deployment: {name: web, replicas: 3, progress-deadline: 30s}
  - settle
  - apply-deployment: {name: web, template: broken}
  - settle
  - expect: {table: pods, where: {template: v1, ready: true}, count: 3}
  - expect: {table: pods, where: {template: broken, phase: Pending}, count: 1}
  - expect: {table: kubernetes-deployments, where: {"status.conditions[type=Progressing].reason": ProgressDeadlineExceeded}, count: 1}
  - apply-deployment: {name: web, template: v1}
  - settle
  - expect: {table: kubernetes-deployments, where: {complete: true}, count: 1}
  - expect: {table: replicasets, count: 2}
  - expect: {table: replicasets, where: {template: v1, metadata.annotations.deployment.kubernetes.io/revision: 3}, count: 1}
