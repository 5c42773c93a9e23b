version: 1
about: Canaries that exit leave the old version running, and nothing replaces it.
source: hashicorp/nomad#6936
world: {clusters: {dc1: {agents: [n1]}}}
steps:
  - run-job: {job: web}
  - settle
  - run-job: {job: web, image: v2, canaries: 1, restarts: 0}
  - wait: 2s
  - exit-task: {job: web, image: v2}
  - expect: {table: tasks, where: {image: v1}, count: 1, throughout: 1m}
  - expect: {table: allocations, where: {version: 2, canary: false}, count: 0, throughout: 1m}
  - wait: 1m
