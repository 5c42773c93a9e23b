version: 1
seed: 1
world:
  clusters: {east: {agents: [n1]}}
steps:
  - restart-job: {job: web, namespace: shop, after: {process: server-0, nth: 2}}
  - run-job: {job: web, checks: [{name: alive}]}
  - exit-task: {job: web, namespace: shop, after: {process: server-0, nth: 2}}
  - run-job: {job: web, namespace: shop, lifecycle-tasks: [{hook: poststop}], restarts: 0, checks: [{name: alive}]}
