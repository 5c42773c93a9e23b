version: 1
about: >-
  The witness of this mistake. An agent kept the definition of a TTL check across a restart, but not
  its last report. A check that was passing came back critical.
source: "hashicorp/consul#1009"
world:
  clusters: {east: {agents: [n1]}}
steps:
  - add-service: {agent: n1, service: web, checks: [{name: beat, ttl: 1m}]}
  - update-check: {agent: n1, service: web, check: beat, status: passing}
  - crash: {process: n1, for: 1s}
  - wait: 10s
  - expect: {table: checks, where: {check: beat, status: passing}, count: 1}
