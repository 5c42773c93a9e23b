version: 1
about: A create times out, and reaches the cloud only after the Service has been cleaned up.
world:
  kubernetes: {}
steps:
  - delay-calls: {process: service-controller, op: create, kind: address, by: 20s, times: 1}
  - apply-service: {name: front, type: LoadBalancer}
  - wait: 1s
  - delete: {kind: Service, name: front}
  - wait: {until: {table: services, count: 0}, within: 10s}
  - settle
  - expect: {table: cloud-resources, count: 0}
