version: 1
about: A bit flips in what the scheduler, a client and an agent have stored. Each restarts, and has lost nothing.
world:
  clusters:
    dc1: {agents: [n1]}
steps:
  - add-service: {agent: n1, service: db}
  - run-job: {job: web}
  - settle
  - corrupt-disk: {process: scheduler}
  - corrupt-disk: {process: n1-client}
  - corrupt-disk: {process: n1}
  - crash: {process: scheduler, for: 1s}
  - crash: {process: n1-client, for: 1s}
  - crash: {process: n1, for: 1s}
  - settle
  - expect: {table: allocations, where: {health: healthy}, count: 1}
  - expect: {table: instances, where: {service: db}, count: 1}
