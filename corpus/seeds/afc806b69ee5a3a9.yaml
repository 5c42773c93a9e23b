version: 1
seed: 312546
world:
  clusters: {east: {agents: [n1, n2]}}
steps:
  - add-service: {agent: n2, service: web}
  - run-job: {job: web, tasks: [side, main], lifecycle-tasks: [{hook: poststart}], checks: [{name: alive}, {name: alive, owner: last}]}
  - add-service: {agent: n1, namespace: shop, service: web, tag-override: true}
  - remove-service: {agent: n2, namespace: shop, service: web}
  - run-job: {job: web, namespace: shop, lifecycle-tasks: [{hook: prestart, sidecar: true}, {hook: poststop}]}
  - run-job: {job: web, namespace: shop, checks: [{name: alive}]}
  - promote-job: {job: web}
  - add-service: {agent: n2, namespace: shop, service: web}
  - run-job: {job: web, lifecycle-tasks: [{hook: poststart}, {hook: poststart, sidecar: true}], checks: [{name: alive}, {name: alive, owner: last}], deadline: 20s, auto-revert: true}
  - add-service: {agent: n1, service: web}
  - watch-service: {agent: n1, service: web}
  - add-check: {agent: n1, check: alive, ttl: 1s, status: maintenance}
  - set-maintenance: {agent: n2}
  - remove-check: {agent: n1, check: alive}
  - run-job: {job: web, namespace: shop, tasks: [side, main], lifecycle-tasks: [{hook: prestart, runs-for: 4s}, {hook: poststart, sidecar: true}], canaries: 1}
  - run-job: {job: web, namespace: shop, lifecycle-tasks: [{hook: poststart}], checks: [], min-healthy: 5s, deadline: 14s, canaries: 1, auto-revert: false}
  - run-job: {job: db, namespace: shop, count: 3, checks: [{name: alive, service: web, owner: task, status: passing}], min-healthy: 5s, deadline: 20s, canaries: 1, auto-revert: true, reschedules: 1}
  - add-service: {agent: n2, namespace: default, service: web, tag-override: false}
  - rename-agent: {agent: n2, node: ext-1}
  - exit-task: {job: web, namespace: shop, agent: n1}
  - run-job: {job: web, namespace: shop, count: 1, checks: [{name: alive, service: web, owner: last}, {name: alive, owner: task}], min-healthy: 11s, deadline: 20s, auto-revert: true}
  - slow-check-registration: {agent: n1, delay: 20s, check: alive, for: 3s, after: {process: n1, kind: Instance}}
  - promote-job: {job: db}
  - register: {node: ext-1, service: web}
