version: 1
about: >-
  A Job's pod is refused, because its namespace is being deleted. The Job does not try again each time
  that it looks at its deadline.
world:
  kubernetes: {}
steps:
  - apply-job: {name: web, namespace: shop, deadline: 10m}
  - delete-namespace: {namespace: shop}
  - fail-calls: {process: namespace-controller, outlast-settle: true}
