version: 1
about: The controller dies midway through a balancer, and the Service is deleted before it is back. A shared part must stay for its other user.
world:
  kubernetes: {}
steps:
  - apply-service: {name: back, type: LoadBalancer}
  - settle
  - crash: {process: service-controller, for: 5s, after: {process: service-controller, op: create, nth: 2}}
  - apply-service: {name: front, type: LoadBalancer}
  - wait: 1s
  - expect: {table: cloud-resources, where: {service: front}, count: 2}
  - delete: {kind: Service, name: front}
  - settle
  - expect: {table: cloud-resources, where: {service: front}, count: 0}
  - expect: {table: cloud-resources, where: {shared: true}, count: 2}
