version: 1
about: Maintenance of a node fails every instance on it, and a peer is told why.
world:
  clusters: {east: {agents: [n1]}, west: {}}
steps:
  - peer: {exporter: east, importer: west}
  - export: {cluster: east, to: west, service: web}
  - add-service: {cluster: east, agent: n1, service: web}
  - set-maintenance: {cluster: east, agent: n1}
  - query-catalog: {cluster: east, list: instances, name: web, passing: true, block: 2s}
  - settle
  - expect: {table: instances, where: {cluster: east, service: web, status: critical}, count: 1}
  - expect: {table: instances, where: {cluster: west, service: web, status: maintenance}, count: 1}
  - set-maintenance: {cluster: east, agent: n1, end: true}
  - settle
  - expect: {table: instances, where: {service: web, status: passing}, count: 2}
