version: 1
about: >-
  One update of the DaemonSet fails, and openshift/ingress-node-firewall never tries it again.
  Copy this file into the root of a checkout of that operator.
skip: [built-in]
world:
  kubernetes:
    install:
      - config/crd
      - {apiVersion: v1, kind: Namespace, metadata: {name: ingress-node-firewall-system}}
steps:
  - apply: {file: config/samples/ingress-node-firewall-config.yaml}
  - wait: 1m
  - fail-calls: {process: program, op: update, kind: DaemonSet, times: 1}
  - patch:
      kind: IngressNodeFirewallConfig
      namespace: ingress-node-firewall-system
      name: ingressnodefirewallconfig
      merge: {spec: {debug: true}}
