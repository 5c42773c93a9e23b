version: 1
about: One service can never be deregistered. The others on that client must come and go as usual.
world:
  clusters:
    dc1: {agents: [n1]}
steps:
  - run-job: {job: old, min-healthy: 1s, deadline: 8s, checks: [{name: alive}]}
  - settle
  - fail-calls: {process: n1-client, op: deregister, name: old, outlast-settle: true}
  - stop-job: {job: old}
  - run-job: {job: web, min-healthy: 1s, deadline: 8s, checks: [{name: alive}]}
  - settle
  - expect: {table: agent-services, where: {service: old}, count: 1}
  - expect: {table: allocations, where: {job: web, health: healthy}, count: 1}
