version: 1
about: Servers that have caught up give one index for one service.
source: hashicorp/consul#7939
world: {clusters: {dc1: {servers: 3}}}
steps:
  - register: {node: outside, service: web}
  - crash: {process: server-2, for: 2s}
  - wait: 5s
  - query-catalog: {list: instances, name: web, stale: true, server: server-2}
  - query-catalog: {list: instances, name: web, stale: true, server: server-1}
