# A finding as a campaign saved it. A wait in the place of its fault fails in the same way, and it needs one defect.
version: 1
about: "a cloud resource is left that no Service wants (cloud-resources firewall k8s-a0fe01ac3e298e4c1-http-hc; objects Service default/web): expected it deleted, but found it still there: for default/web (uid 0fe0)"
seed: 1
defects: [peer-nodes-keyed-by-id, health-timer-survives-failure, restore-keeps-dead-nodes, revision-collision-reused, cleanup-from-current-spec, finalizing-blanket-ban]
world:
  kubernetes: {}
steps:
  - apply-service: {name: web}
  - crash: {process: api-server, for: 1s, after: {process: api-server}}
  - apply-service: {name: web, type: LoadBalancer, traffic-policy: Local}
  - apply-service: {name: web, type: ClusterIP}
