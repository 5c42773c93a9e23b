version: 1
about: "Reaches cleanup-interrupted."
seed: 377315
world:
  kubernetes: {}
  clusters: {east: {agents: [n1]}}
steps:
  - apply-service: {name: web, type: LoadBalancer, traffic-policy: Local}
  - apply-configmap: {name: web, data: a, owners: [{kind: Service, name: web}]}
  - apply-configmap: {name: web, data: a}
  - apply-configmap: {name: web, data: b}
  - run-job: {job: web, count: 2, checks: [{name: alive, service: web}]}
  - apply-service: {name: web, type: ClusterIP}
  - run-job: {job: web, count: 2, checks: [{name: alive, service: web}]}
  - lose: {outlast-settle: true}
  - apply-service: {name: web, type: LoadBalancer}
