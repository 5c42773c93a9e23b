version: 1
about: >
  A service has an HTTP check that is to remove it after a minute of failure. The probe fails,
  recovers in time, and fails again. Only the second failure lasts long enough.
world:
  clusters: {dc1: {agents: [n1]}}
steps:
  - add-service:
      agent: n1
      service: web
      checks: [{name: ready, probe: HTTP, interval: 5s, deregister-after: 1m}]
  - set-service-check: {agent: n1, service: web, check: ready, status: critical}
  - wait: 50s
  - expect: {table: instances, where: {service: web, status: critical}, count: 1}
  - set-service-check: {agent: n1, service: web, check: ready, status: passing}
  - wait: 5s
  - set-service-check: {agent: n1, service: web, check: ready, status: critical}
  - wait: 50s
  - expect: {table: instances, where: {service: web}, count: 1}
  - wait: 15s
  - expect: {table: instances, where: {service: web}, count: 0}
