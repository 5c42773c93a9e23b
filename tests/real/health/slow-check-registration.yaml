version: 1
# A development agent forgets its jobs when it is restarted.
skip: [restart-changes-nothing]
about: The agent lists a failing check five seconds late, and a real Nomad must not take that for health.
source: hashicorp/nomad#15822
world:
  clusters:
    dc1: {agents: [n1]}
steps:
  - slow-check-registration: {agent: n1, delay: 5s}
  # The script that starts Nomad waits for this, so that the job comes after the fault.
  - add-service: {agent: n1, service: submit}
  - wait: {until: {table: checks, where: {check: alive, status: critical}, count: 1}, within: 1m}
  - wait: 6s
