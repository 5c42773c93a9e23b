version: 1
about: A Kubernetes Job and a scheduler's job share the name of their kind, and nothing else.
world:
  kubernetes: {}
  clusters: {east: {agents: [n1]}}
steps:
  - apply-job: {name: web}
  - run-job: {job: web}
  - settle
  - expect: {table: kubernetes-jobs, where: {active: 1}, count: 1}
  - expect: {table: allocations, count: 1}
