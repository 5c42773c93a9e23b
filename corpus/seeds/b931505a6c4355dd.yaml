version: 1
about: "Reaches health-poll-gap."
seed: 1156
world:
  clusters: {east: {agents: [n1, n2]}}
steps:
  - lose
  - run-job: {job: web}
  - stop-job: {job: web}
  - run-job: {job: web, count: 2}
  - stop-job: {job: web}
  - run-job: {job: web, checks: [{name: alive}]}
  - wait: 3s
  - pause: {process: n1-client}
