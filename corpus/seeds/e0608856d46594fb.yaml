version: 1
seed: 1
world:
  clusters: {east: {agents: [n1]}}
steps:
  - run-job: {job: web}
  - run-job: {job: web, count: 2, restarts: 0, max-parallel: 2, canaries: 1, auto-promote: true}
