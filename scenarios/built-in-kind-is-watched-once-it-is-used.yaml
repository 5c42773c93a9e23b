version: 1
about: >-
  The collector does not watch Secrets until there is one. It is down when the first appears, and
  must learn of the kind when it is back. The namespace controller must find a Lease too.
world:
  kubernetes: {}
steps:
  - settle
  - expect: {table: calls, where: {process: garbage-collector, kind: Secret}, count: 0}
  - crash: {process: garbage-collector, for: 2s}
  - apply: {object: {apiVersion: v1, kind: Secret, metadata: {name: token}}, answer: ok}
  - apply-configmap: {name: settings, owners: [{kind: Secret, name: token}], answer: ok}
  - settle
  - delete: {kind: Secret, name: token, propagation: Foreground}
  - apply: {object: {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: leader, namespace: shop}}, answer: ok}
  - delete-namespace: {namespace: shop}
  - settle
  - expect: {table: objects, count: 0}
