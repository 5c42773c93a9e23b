version: 1
about: A server that has forgotten the lease waits it out, and then elects again.
steps:
  - crash: {process: lease-server, for: 100ms}
  - wait: {until: {table: leaders, count: 0}, within: 4s}
  - wait: {until: {table: leaders, count: 1}, within: 4s}
