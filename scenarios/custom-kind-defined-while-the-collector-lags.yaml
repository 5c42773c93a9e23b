version: 1
about: >-
  A cluster-scoped kind is defined during the run. The collector has not heard of it yet, and must
  not take an owner of that kind for gone.
world:
  kubernetes: {}
steps:
  - stale-cache: {process: garbage-collector, kind: CustomResourceDefinition, for: 5s}
  - apply:
      object:
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: widgets.example.com}
        spec:
          group: example.com
          scope: Cluster
          names: {kind: Widget, plural: widgets}
          versions:
            - name: v1
              served: true
              storage: true
              schema:
                openAPIV3Schema:
                  type: object
                  properties:
                    spec: {type: object, properties: {size: {type: integer, minimum: 1}}}
  - apply: {object: {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {size: 1}}}
  - patch: {kind: Widget, name: demo, merge: {spec: {size: 0}}, answer: refused}
  - apply-configmap: {name: settings, owners: [{kind: Widget, name: demo}], answer: ok}
  - settle
  - expect: {table: objects, where: {name: settings, owner: demo}, count: 1}
  - delete: {kind: Widget, name: demo}
  - settle
  - expect: {table: objects, where: {name: settings}, count: 0}
