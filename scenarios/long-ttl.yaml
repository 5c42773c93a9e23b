version: 1
about: A check with a long TTL keeps its status through a restart of its agent.
source: hashicorp/consul#1001
world: {clusters: {dc1: {agents: [n1]}}}
steps:
  - add-service: {agent: n1, service: backup, checks: [{name: ran, ttl: 20m}]}
  - crash: {process: n1, for: 2s}
  - wait: 10m
  - expect: {table: checks, where: {check: ran, status: passing}, count: 1}
