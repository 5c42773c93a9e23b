version: 1
about: >-
  The task restarts after 2 s while a group check keeps passing; the check timer is not tied to
  the restart. Nomad said healthy at 7.43 s.
source: recorded on Nomad 1.11.3
world:
  clusters:
    dc1: {agents: [n1]}
steps:
  - run-job:
      job: web
      min-healthy: 3s
      deadline: 12s
      restarts: 2
      checks:
        - {name: c1, service: web, owner: group, on-update: require_healthy, status: critical}
  - expect: {table: allocations, where: {health: unset}, count: 1, throughout: 6.88s}
  - wait: 1.2s
  - set-check: {job: web, check: c1, status: passing}
  - wait: 0.81s
  - exit-task: {job: web, code: 1}
  - wait: {until: {table: allocations, where: {health: healthy}, count: 1}, within: 5.97s}
