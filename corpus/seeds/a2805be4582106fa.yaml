version: 1
about: "Reaches member-deregistered, agent-restored-state."
seed: 198448
world:
  clusters: {east: {agents: [n1]}}
steps:
  - watch-service: {agent: server-0, service: web}
  - run-job: {job: web, count: 2, checks: [{name: alive}]}
  - delay-calls: {process: server-0, op: query, by: 5s, outlast-settle: true}
  - settle
  - crash: {process: n1, for: 10s, after: {process: n1, op: deregister}}
  - leave: {agent: n1}
  - delay: {by: 5s, for: 100ms, after: {process: n1}}
  - wait: 40s
  - wait: 2s
  - leave: {agent: n1}
  - join: {agent: n1}
  - run-job: {job: web, count: 2, checks: [{name: alive, owner: group}]}
  - run-job: {job: web, count: 3, tasks: [side, main]}
  - wait: 1s
  - wait: 10s
  - leave: {agent: n1}
  - wait: 1s
  - register: {node: n1, node-id: id-1, service: web}
  - watch-service: {agent: n1, service: web, peer: east}
