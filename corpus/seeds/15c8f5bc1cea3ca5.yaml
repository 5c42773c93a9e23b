version: 1
about: "Reaches health-poll-gap."
seed: 1
world:
  clusters: {east: {agents: [n1]}}
steps:
  - run-job: {job: web, checks: [{name: alive}]}
  - wait: 1s
  - pause: {process: n1-client}
