version: 1
about: A controller loses its watches and can reach only a server that has fallen behind. Its cache must not go back.
world:
  kubernetes: {api-servers: 2}
steps:
  - stale-relist: {process: kubelet, server: api-server-1, lag: 1s, for: 10s}
  - apply-statefulset: {name: web, replicas: 2, template: v1}
  - wait: 10s
  - settle
  - expect: {table: pods, where: {ready: true}, count: 2}
