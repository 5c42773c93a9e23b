version: 1
about: >-
  A group check passes while a prestart task runs for 1.5 s; the first check timer expires too
  early and is armed again in full. Nomad said healthy at 6.41 s.
source: recorded on Nomad 1.11.3
world:
  clusters:
    dc1: {agents: [n1]}
steps:
  - run-job:
      job: web
      min-healthy: 3s
      deadline: 12s
      restarts: 0
      lifecycle-tasks: [{hook: prestart, name: init, runs-for: 1.5s}]
      checks:
        - {name: c1, service: web, owner: group, on-update: require_healthy, status: passing}
  - expect: {table: allocations, where: {health: unset}, count: 1, throughout: 5.86s}
  - wait: {until: {table: allocations, where: {health: healthy}, count: 1}, within: 6.96s}
