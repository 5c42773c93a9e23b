version: 1
about: The scheduler, a client and an agent wait out a full, a failing and a slow disk, and the job is deployed.
world:
  clusters:
    dc1: {agents: [n1]}
steps:
  - fill-disk: {process: scheduler, for: 4s}
  - fail-disk: {process: n1-client, times: 3}
  - slow-disk: {process: n1, by: 1s, for: 10s}
  - add-service: {agent: n1, service: db, answer: ok}
  - run-job: {job: web, answer: ok}
  - wait: 10s
  - settle
  - expect: {table: allocations, where: {health: healthy}, count: 1}
