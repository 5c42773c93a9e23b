version: 1
about: A server may refuse a call with 403 for a while, as when a role is missing. That is no reason to give up.
world:
  kubernetes: {}
steps:
  - fail-calls: {process: statefulset-controller, op: create, status: 403, for: 3s}
  - apply-statefulset: {name: web, replicas: 2, template: v1}
  - wait: 3s
  - settle
  - expect: {table: pods, where: {owner: web, ready: true}, count: 2}
