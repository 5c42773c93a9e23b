version: 1
about: >-
  Guards against this mistake. A failed poll of the agent leaves the minimum-healthy timer running.
source: "observed on Nomad 1.11.3"
catches-mutants: [health-trusts-stale-poll]
world:
  clusters: {east: {agents: [n1]}}
steps:
  - run-job: {job: web, checks: [{name: alive}]}
  - wait: 1s
  - delay-calls: {process: n1-client, by: 1s, outlast-settle: true}
  - set-check: {job: web, check: alive, status: warning}
