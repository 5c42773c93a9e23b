version: 1
about: A snapshot that is cut short, or has one wrong bit, is refused and changes nothing.
world:
  clusters: {dc1: {}}
steps:
  - save-snapshot: {as: empty}
  - register: {node: database, service: postgres}
  - expect: {table: instances, where: {service: postgres}, count: 1, throughout: 10s}
  - restore-snapshot: {from: empty, truncate: 90, answer: refused}
  - restore-snapshot: {from: empty, corrupt: 50, answer: refused}
