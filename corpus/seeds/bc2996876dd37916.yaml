version: 1
about: "Reaches leader-changed, server-lagged, import-rejected, update-resent."
seed: 82171
world:
  clusters: {east: {}, west: {servers: 3}}
steps:
  - peer: {exporter: east, importer: west}
  - register: {cluster: east, node: ext-1, service: web, checks: [{name: alive}]}
  - register: {cluster: west, node: ext-2, service: web, checks: [{name: alive}]}
  - export: {cluster: east, to: west, service: "*"}
  - export: {cluster: west, to: east, service: "*"}
  - crash: {process: west/server-0, after: {process: west/server-0}}
  - wait: 2s
  - export: {cluster: west, to: east, service: web}
  - register: {cluster: east, node: EXT-1, service: db}
  - deregister: {cluster: west, node: ext-2}
  - register: {cluster: west, node: ext-1, service: web, checks: [{name: alive, status: warning}, {name: alive, on-node: true}]}
  - register: {cluster: west, node: ext-2, service: db, background: true}
  - export: {cluster: west, to: east, service: db}
  - stale-cache: {process: east/server-0, kind: Log, after: {process: east/server-0, kind: Node}}
  - register: {cluster: east, node: EXT-1, service: web}
  - register: {cluster: east, node: ext-1, service: web, port: 1}
  - peer: {exporter: east, importer: west}
  - crash: {process: server-1, for: 1s, after: {process: server-1}}
  - deregister: {cluster: west, node: ext-1, service: db}
  - export: {cluster: east, to: west, service: "*"}
  - wait: 10s
  - register: {cluster: west, node: ext-2, node-id: id-1}
  - wait: 40s
  - register: {cluster: west, node: ext-2, node-id: id-1, service: db, service-id: web}
