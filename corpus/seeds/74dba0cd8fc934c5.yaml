version: 1
about: "Reaches revert-skipped."
seed: 1
world:
  clusters: {east: {agents: [n1]}}
steps:
  - run-job: {job: web, checks: [{name: alive}], auto-revert: true}
  - settle
  - rename-agent: {agent: server-0, node: server-0-b}
  - run-job: {job: web, checks: [{name: alive, status: passing}], auto-revert: true}
  - wait: 5ms
  - set-check: {job: web, check: alive, status: warning}
