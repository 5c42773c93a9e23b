version: 1
about: >-
  The witness of this mistake. The progress deadline of a new rollout was measured from the
  condition that recorded the success of the one before, so the rollout could time out as it began.
source: "kubernetes/kubernetes#52127"
world:
  kubernetes: {}
steps:
  - apply-deployment: {name: web, template: v1, progress-deadline: 30s}
  - wait: 1m
  - expect:
      table: kubernetes-deployments
      where: {'status.conditions[type=Progressing].status': 'False'}
      count: 0
      throughout: 10s
  - apply-deployment: {name: web, template: v2}
  - wait: 10s
