version: 1
catches: [records-late]
steps:
  - crash: {process: gateway-controller, after: {process: gateway-controller, op: create}}
  - apply-gateway: {name: web}
  - wait: 1s
  - delete: {kind: Gateway, name: web}
