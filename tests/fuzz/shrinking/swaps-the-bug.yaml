# With health-missing-checks-pass on too, smaller plans fail in the same way through that defect alone.
version: 1
about: "an allocation was called healthy with a check failing (verdicts default/web#1): expected all well from 481.59s to the verdict, but found alive failing from 478.11s to 484.59s"
seed: 640052
defects: [health-timer-survives-failure]
world:
  clusters: {east: {agents: [n1, n2]}}
steps:
  - run-job: {job: web, image: v1, lifecycle-tasks: [{hook: poststart, runs-for: 4s}], checks: [{name: alive, status: maintenance}, {name: alive, owner: last}], min-healthy: 11s, deadline: 20s, progress-deadline: 45s, canaries: 2, auto-promote: false, auto-revert: true, after: {process: n1}}
  - settle
  - run-job: {job: web, image: v2, lifecycle-tasks: [{hook: poststop, runs-for: 4s}, {hook: prestart}], checks: [{name: ready}, {name: alive, service: db, owner: last}], min-healthy: 11s, deadline: 20s, progress-deadline: 0s, canaries: 1, auto-promote: true, auto-revert: true, after: {process: n1, kind: Gossip, nth: 3}}
  - wait: 40s
  - run-job: {job: web, image: v2, lifecycle-tasks: [{hook: prestart, runs-for: 100ms}, {hook: poststart}], checks: [{name: alive, status: passing}, {name: alive, service: db, owner: last, on-update: ignore}], min-healthy: 3s, deadline: 14s, progress-deadline: 0s, canaries: 1, auto-promote: false, auto-revert: true, after: {process: n1-client}}
  - wait: 10s
  - promote-job: {job: web}
  - wait: 100ms
  - set-check: {job: web, check: alive, status: warning}
  - run-job: {job: web, lifecycle-tasks: [{hook: poststop, runs-for: 4s}], checks: [{name: "${NOMAD_TASK_NAME}-${NOMAD_JOB_NAME}", service: web, status: warning}, {name: alive, owner: group}], min-healthy: 5s, deadline: 20s, progress-deadline: 0s, canaries: 2, auto-promote: false}
  - crash: {process: n1, for: 40s}
  - promote-job: {job: web, after: {process: n2-client, op: watch}}
  - exit-task: {job: web, agent: n1, code: 0}
  - exit-task: {job: web, agent: n1, after: {process: n1, kind: Gossip}}
  - wait: 40s
  - run-job: {job: web, image: v2, lifecycle-tasks: [{hook: poststop, runs-for: 100ms}, {hook: poststop, runs-for: 4s}], checks: [{name: alive, status: warning}, {name: alive, service: db, owner: last, on-update: require_healthy}], min-healthy: 11s, deadline: 20s, progress-deadline: 45s, canaries: 2, auto-promote: false, auto-revert: true}
  - exit-task: {job: db, agent: n1, after: {process: n1, kind: Gossip}}
  - set-check: {job: web, check: alive, status: passing, after: {process: n2-client, op: watch, kind: Allocation}}
  - wait: 10s
  - promote-job: {job: db}
  - stop-job: {job: db, after: {process: n1, op: announce, kind: Gossip, nth: 3}}
  - wait: 5ms
  - run-job: {job: web, image: v2, lifecycle-tasks: [{hook: poststart, runs-for: 100ms}, {hook: poststart, runs-for: 4s}], checks: [{name: ready}, {name: alive, owner: last}], min-healthy: 3s, deadline: 14s, progress-deadline: 0s, canaries: 1, auto-promote: true, auto-revert: true, after: {process: n1, nth: 3}}
  - promote-job: {job: web, after: {process: scheduler, nth: 3}}
  - duplicate: {process: n1-client, percent: 30}
  - run-job: {job: db, image: v1, lifecycle-tasks: [{hook: poststop, runs-for: 100ms}, {hook: poststart, runs-for: 4s}], checks: [{name: alive, status: critical}], min-healthy: 5s, deadline: 14s, progress-deadline: 25s, canaries: 1, auto-promote: true, auto-revert: true}
  - exit-task: {job: web, agent: n1}
  - wait: 100ms
  - promote-job: {job: web, after: {process: n1, kind: Gossip}}
  - wait: 10s
  - run-job: {job: web, image: v2, lifecycle-tasks: [{hook: poststart, runs-for: 4s}, {hook: poststop}], checks: [{name: alive, status: warning}, {name: alive, service: db, owner: task, on-update: ignore_warnings}], min-healthy: 5s, deadline: 14s, progress-deadline: 45s, canaries: 1, auto-promote: false, auto-revert: true}
  - wait: 10s
  - promote-job: {job: web, after: {process: n2-client, op: watch}}
  - set-check: {job: web, check: alive, status: maintenance}
  - promote-job: {job: web}
