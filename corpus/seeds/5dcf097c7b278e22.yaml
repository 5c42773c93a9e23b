version: 1
about: "Reaches snapshot-refused, snapshot-restored, blocking-query-reset."
seed: 662398
world:
  clusters: {east: {}, west: {}}
steps:
  - save-snapshot: {cluster: west, as: backup, after: {process: west/server-0}}
  - query-catalog: {cluster: east, list: instances}
  - query-catalog: {cluster: east, list: services}
  - save-snapshot: {cluster: east, as: backup}
  - watch-service: {cluster: west, agent: server-0, service: web}
  - break-streams: {process: west/server-0}
  - restore-snapshot: {cluster: east, from: backup, corrupt: 9}
  - wait: 2s
  - query-catalog: {cluster: east, list: node-checks}
  - watch-service: {cluster: west, agent: server-0, service: web, peer: east}
  - restore-snapshot: {cluster: west, from: backup}
