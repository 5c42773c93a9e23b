version: 1
about: A controller whose watch is stuck does not keep sending a write that it knows to be out of date.
world: {kubernetes: {api-servers: 2}}
steps:
  - apply-job: {name: web}
  - stale-relist: {process: garbage-collector, outlast-settle: true}
  - settle
  - expect: {table: calls, where: {process: job-controller, op: update-status}, at-least: 1, at-most: 5}
