version: 1
about: The controller makes a revision again and a user deletes it, both before the controller's relist, which shows no change.
world:
  kubernetes: {}
steps:
  - apply-statefulset: {name: web}
  - wait: 1s
  - delete-revision: {statefulset: web, template: v1}
  - crash: {process: api-server, for: 10s}
  - wait: 10s100ms
  - delete-revision: {statefulset: web, template: v1}
  - settle
  - expect: {table: revisions, where: {owner: web}, count: 1}
