version: 1
seed: 87788
world:
  clusters: {east: {agents: [n1]}}
steps:
  - run-job: {job: web, restarts: 0}
  - settle
  - run-job: {job: web, count: 3, checks: [{name: alive, status: warning}], canaries: 2, auto-revert: true}
  - exit-task: {job: web}
