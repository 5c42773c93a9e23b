version: 1
about: "Reaches pod-relabelled."
seed: 705624
world:
  kubernetes: {api-servers: 2}
steps:
  - apply-configmap: {name: web, data: a}
  - stale-relist: {process: kubelet, after: {process: kubelet}}
  - apply-statefulset: {name: web}
  - collide-revision: {statefulset: web, namespace: shop, template: v1, after: {process: api-server}}
  - stale-cache: {process: kubelet}
  - delay: {process: garbage-collector, by: 3s, for: 10s}
  - collide-revision: {statefulset: web, template: v1, after: {process: kubelet}}
  - crash: {process: garbage-collector, for: 1s}
  - apply-statefulset: {name: web, replicas: 1, after: {process: kubelet}}
  - collide-revision: {statefulset: web, template: broken}
  - wait: 10s
  - apply-statefulset: {name: web, replicas: 0, template: broken, partition: 1}
  - break-streams: {process: kubelet}
  - wait: 10s
  - delete-revision: {statefulset: web, template: broken}
  - delete-revision: {statefulset: web, template: v1}
  - wait: 1s
  - delay-calls: {process: statefulset-controller, by: 5s}
  - apply-statefulset: {name: web, template: v1}
