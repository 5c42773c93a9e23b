version: 1
about: An old allocation whose check keeps restarting it is not replaced without end while a canary waits.
world:
  clusters: {dc1: {agents: [n1]}}
steps:
  - run-job: {job: web, checks: [{name: alive, status: critical, restart-after-failures: 1}]}
  - run-job: {job: web, canaries: 1}
  - settle
  - expect: {table: allocations, where: {version: 1, failed: true, reschedules: 2}, count: 1}
