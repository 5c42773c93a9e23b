version: 1
about: A version whose check never passes takes one allocation and no more, even across restarts of the scheduler and a client.
world:
  clusters:
    dc1: {agents: [n1, n2]}
steps:
  - run-job: {job: web, count: 3, min-healthy: 2s, deadline: 8s, checks: [{name: alive}]}
  - wait: {until: {table: deployments, where: {status: successful}, count: 1}, within: 4s}
  - run-job:
      job: web
      image: v2
      count: 3
      min-healthy: 2s
      deadline: 8s
      progress-deadline: 30s
      checks: [{name: alive, status: critical}]
  - crash: {process: scheduler, for: 2s}
  - crash: {process: n1-client, for: 3s}
  - settle
  - expect: {table: deployments, where: {version: 2, status: failed}, count: 1}
  - expect: {table: tasks, where: {image: v1}, count: 2}
  - expect: {table: instances, where: {service: web, status: passing}, count: 2}
