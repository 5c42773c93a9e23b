version: 1
about: >-
  One create of the DaemonSet fails, and openshift/ingress-node-firewall never tries it again.
  Copy this file into the root of a checkout of that operator.
skip: [built-in]
world:
  kubernetes:
    install:
      - config/crd
      - {apiVersion: v1, kind: Namespace, metadata: {name: ingress-node-firewall-system}}
steps:
  - fail-calls: {process: program, op: create, kind: DaemonSet, times: 1}
  - apply: {file: config/samples/ingress-node-firewall-config.yaml}
