version: 1
about: The leader freezes with a renewal's reply on its way, and wakes after another has taken over.
catches: [counts-from-reply]
steps:
  - step-down: {candidate: beta}
  - step-down: {candidate: gamma}
  - wait: 4500ms
  - expect: {table: leaders, where: {candidate: alpha}, count: 1}
  - pause: {process: alpha, for: 6s, after: {process: alpha, op: acquire}}
  - wait: 8s
  - expect: {table: leaders, where: {candidate: alpha}, count: 0}
