version: 1
about: >
  A Recreate starts no pod while an old one is still stopping, takes another name when its own is
  held, and then trims its history.
world: {kubernetes: {}}
steps:
  - apply-deployment: {name: web, replicas: 2, strategy: Recreate, history-limit: 0, min-ready: 2s}
  - settle
  - collide-replicaset: {deployment: web, template: v2}
  - pause: {process: kubelet, for: 20s}
  - apply-deployment: {name: web, template: v2}
  - wait: 10s
  - expect: {table: pods, where: {template: v1, deleting: true}, count: 2}
  - expect: {table: pods, count: 2}
  - settle
  - expect: {table: kubernetes-deployments, where: {complete: true, collisions: 1}, count: 1}
  - expect: {table: replicasets, where: {owner: web}, count: 1}
