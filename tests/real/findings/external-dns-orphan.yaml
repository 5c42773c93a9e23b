version: 1
about: >-
  An ExternalDNS that is made again uses the Deployment of its namesake, and never hears that its pod is not ready.
  Copy this file into the root of a checkout of openshift/external-dns-operator.
skip: [built-in]
world:
  kubernetes:
    install:
      - config/crd
      - {apiVersion: v1, kind: Namespace, metadata: {name: external-dns-operator}}
      - {apiVersion: v1, kind: Namespace, metadata: {name: external-dns}}
      - apiVersion: v1
        kind: Secret
        metadata: {name: infoblox-credentials, namespace: external-dns-operator}
        stringData: {EXTERNAL_DNS_INFOBLOX_WAPI_USERNAME: dummy, EXTERNAL_DNS_INFOBLOX_WAPI_PASSWORD: dummy}
steps:
  - apply: {file: config/samples/infoblox/operator_v1alpha1_infoblox_detailed.yaml}
  - wait: 1s
  - delete: {kind: ExternalDNS, name: sample-infoblox, propagation: Orphan}
  - wait: 1s
  - apply: {file: config/samples/infoblox/operator_v1alpha1_infoblox_detailed.yaml}
  - wait: 1s
  - set-pod: {name: external-dns-sample-infoblox, namespace: external-dns, state: unready}
