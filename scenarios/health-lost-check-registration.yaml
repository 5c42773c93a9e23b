version: 1
about: The agent loses a passing check. Health must wait for the client's next sync to register it again.
catches: [health-missing-checks-pass]
world:
  clusters:
    dc1: {agents: [n1]}
steps:
  - lose-check-registration: {agent: n1, check: ready, for: 5s}
  - run-job:
      job: web
      min-healthy: 3s
      deadline: 1m
      checks: [{name: alive}, {name: ready, service: admin, owner: group}]
  - expect: {table: allocations, where: {health: healthy}, count: 0, throughout: 32s}
  - wait: {until: {table: allocations, where: {health: healthy}, count: 1}, within: 35s}
