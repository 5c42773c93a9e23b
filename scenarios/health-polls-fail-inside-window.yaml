version: 1
about: The client cannot see its checks while one turns critical. Old news must not make it healthy.
world:
  clusters:
    dc1: {agents: [n1]}
steps:
  - run-job: {job: web, min-healthy: 5s, deadline: 12s, checks: [{name: alive}]}
  - wait: 1s
  - fail-calls: {process: n1-client, kind: AgentCheck, for: 8s}
  - set-check: {job: web, check: alive, status: critical}
  - settle
  - expect: {table: allocations, where: {health: unhealthy}, count: 1}
  - expect: {table: deployments, where: {status: failed}, count: 1}
