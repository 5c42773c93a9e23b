version: 1
about: A crash that outlasts settle comes only when the world is at rest. Gossip then notices it, with no message.
world:
  clusters: {west: {agents: [n1]}}
steps:
  - crash: {process: server-0, outlast-settle: true, after: {process: n1, nth: 4}}
