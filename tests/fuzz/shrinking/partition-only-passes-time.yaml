# A finding as a campaign saved it. A wait in the place of its fault fails in the same way, and it needs one defect.
version: 1
about: "an allocation was called healthy with a check failing (verdicts default/web#1): expected all well from 2.42s to the verdict, but found alive failing from 10.01s to 12.42s"
seed: 1
defects: [peer-nodes-keyed-by-id, health-timer-survives-failure, restore-keeps-dead-nodes, revision-collision-reused, cleanup-from-current-spec, finalizing-blanket-ban]
world:
  clusters: {east: {agents: [n1]}}
steps:
  - partition: {process: scheduler, one-way: true, for: 1s}
  - run-job: {job: web, checks: [{name: alive}]}
  - set-check: {job: web, check: alive, status: warning}
