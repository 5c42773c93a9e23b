version: 1
about: >-
  The witness of this mistake. A failed allocation was replaced with the job's newest version, even
  while that version's canaries had not been promoted.
source: "hashicorp/nomad#8691"
world:
  clusters: {east: {agents: [n1, n2, n3]}}
steps:
  - run-job: {job: web, count: 2, image: v1, restarts: 0, reschedule-delay: 5s}
  - wait: 20s
  - run-job: {job: web, count: 2, image: v2, restarts: 0, reschedule-delay: 5s, canaries: 1}
  - wait: 20s
  - exit-task: {job: web, agent: n1}
  - settle
  - expect: {table: allocations, where: {image: v1}, count: 2}
