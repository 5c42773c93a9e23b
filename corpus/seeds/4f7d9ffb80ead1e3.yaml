version: 1
about: "Reaches canary-placed, allocation-missed-deadline, deployment-failed, deployment-reverted."
seed: 621528
world:
  clusters: {east: {agents: [n1, n2]}}
steps:
  - settle
  - lose: {percent: 10, outlast-settle: true}
  - crash: {process: n1-client, for: 1s}
  - wait: 10s
  - settle
  - run-job: {job: web, lifecycle-tasks: [{hook: prestart}, {hook: prestart}]}
  - run-job: {job: db, namespace: shop, count: 2, checks: [{name: alive}, {name: alive, service: web}], min-healthy: 1s, canaries: 1}
  - wait: 2s
  - restart-job: {job: web, namespace: shop}
  - run-job: {job: db, count: 2, lifecycle-tasks: [{hook: prestart}], restarts: 0, checks: [{name: alive, owner: group}, {name: alive, service: web}]}
  - hide-checks: {agent: n1}
  - restart-job: {job: web, agent: n1}
  - wait: 40s
  - run-job: {job: web, checks: [{name: alive, status: warning}], progress-deadline: 0s}
  - promote-job: {job: web}
  - wait: 40s
  - wait: 1s
  - crash: {process: n1, after: {process: server-0, kind: Instance}}
  - crash: {process: scheduler, for: 40s, after: {process: n1-client, op: write, nth: 2}}
  - run-job: {job: web, namespace: shop, count: 2, lifecycle-tasks: [{hook: poststop, runs-for: 4s}], restarts: 0, checks: [{name: alive, status: critical}], min-healthy: 3s, deadline: 14s, progress-deadline: 25s, auto-revert: true, background: false}
  - run-job: {job: web, namespace: shop, count: 3, lifecycle-tasks: [{hook: poststop, sidecar: false, runs-for: 100ms}], restarts: 1, checks: [], min-healthy: 11s, deadline: 14s, progress-deadline: 25s}
  - run-job: {job: db, namespace: shop, count: 2, lifecycle-tasks: [{hook: poststop, sidecar: false}], restarts: 0, checks: [{name: alive, owner: task, status: passing}, {name: alive, owner: task}], min-healthy: 11s, deadline: 20s, progress-deadline: 45s, canaries: 1, auto-revert: true}
  - run-job: {job: web, namespace: shop, count: 3, lifecycle-tasks: [{hook: prestart, sidecar: false, runs-for: 4s}, {hook: poststop, runs-for: 100ms}], restarts: 1, checks: [], min-healthy: 11s, deadline: 20s, progress-deadline: 25s, canaries: 1, auto-revert: false}
  - wait: 10s
  - run-job: {job: db, namespace: default, count: 2, lifecycle-tasks: [{hook: prestart, sidecar: false}], restarts: 1, checks: [], min-healthy: 3s, deadline: 14s, progress-deadline: 45s, canaries: 2}
  - run-job: {job: db, namespace: shop, count: 2, lifecycle-tasks: [{hook: poststop, sidecar: false}], restarts: 0, checks: [{name: alive, owner: task, status: passing}, {name: alive, owner: task}], min-healthy: 11s, deadline: 20s, progress-deadline: 45s, canaries: 1, auto-revert: true}
  - run-job: {job: web, namespace: shop, count: 1, lifecycle-tasks: [{hook: poststop}], checks: [], health-check: checks, min-healthy: 3s, deadline: 20s, progress-deadline: 25s, canaries: 1}
  - wait: 10s
  - run-job: {job: db, namespace: shop, count: 2, lifecycle-tasks: [{hook: poststop, sidecar: false}], restarts: 0, checks: [{name: alive, owner: task, status: passing}, {name: alive, owner: task}], min-healthy: 11s, deadline: 20s, progress-deadline: 45s, canaries: 1, auto-promote: true, auto-revert: true}
