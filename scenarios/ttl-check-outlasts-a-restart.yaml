version: 1
about: >-
  An update starts a TTL again, and a restart of the agent does not. Once the check has expired and
  stayed so for a minute, the agent removes its service.
world:
  clusters: {dc1: {agents: [n1]}}
steps:
  - add-service: {agent: n1, service: web, checks: [{name: alive, ttl: 10s, deregister-after: 1s}]}
  - wait: 8s
  - update-check: {agent: n1, service: web, check: alive}
  - expect: {table: instances, where: {service: web, status: passing}, count: 1, throughout: 9900ms}
  - wait: 4s
  - crash: {process: n1, for: 1s}
  - wait: {until: {table: checks, where: {check: alive, status: critical}, count: 1}, within: 6100ms}
  - expect: {table: instances, where: {service: web}, count: 1, throughout: 59s}
  - wait: {until: {table: instances, where: {service: web}, count: 0}, within: 61s}
