version: 1
about: >-
  The witness of this mistake. Under Recreate, the new ReplicaSet waited for every pod of the old
  ones to go. That included pods which had ended, and which nothing deletes.
source: "kubernetes/kubernetes#60301"
world:
  kubernetes: {}
steps:
  - apply-deployment: {name: web, template: v1, strategy: Recreate}
  - wait: 2s
  - set-pod: {name: web, state: failed}
  - wait: 2s
  - apply-deployment: {name: web, template: v2}
  - settle
  - expect: {table: pods, where: {template: v2, ready: true}, count: 1}
