version: 1
about: >-
  Guards against this mistake. The store looks nodes up without regard to case, but the test that a
  check belongs to its node compared the names exactly, and that test also runs on restore.
source: "hashicorp/consul#12444"
catches-mutants: [restore-compares-node-names-by-case]
world:
  clusters: {east: {}}
steps:
  - register: {node: EXT-1, service: web}
  - register: {node: ext-1, service: web, service-id: web-2}
