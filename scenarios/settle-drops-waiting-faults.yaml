version: 1
about: >
  Found by the fuzzer, in the simulator. A process that settle brings back makes calls at once, and
  they must not start a fault that was still waiting for its trigger.
world:
  clusters:
    dc1: {agents: [n1]}
steps:
  - run-job: {job: web, min-healthy: 1s, deadline: 8s}
  - crash: {process: n1-client}
  - crash: {process: scheduler, after: {process: n1-client}}
  - settle
  - expect: {table: deployments, where: {status: successful}, count: 1}
