version: 1
about: "Reaches lost-check-registered-again."
seed: 1
world:
  clusters: {east: {agents: [n1]}}
steps:
  - lose-check-registration: {agent: n1}
  - add-service: {agent: n1, service: web, checks: [{name: alive}, {name: alive}]}
  - run-job: {job: web, count: 2, checks: [{name: alive}]}
  - add-service: {agent: n1, service: web}
  - settle
  - crash: {process: n1}
