version: 1
about: >-
  A definition is deleted while one of its objects has a finalizer. The definition stays until that
  object has gone. The collector hears nothing of ConfigMaps meanwhile, and must still
  collect a dependent whose owner's kind no longer exists.
world:
  kubernetes: {}
steps:
  - apply:
      object:
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: widgets.example.com}
        spec:
          group: example.com
          scope: Namespaced
          names: {kind: Widget, plural: widgets}
          versions:
            - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
  - apply: {object: {apiVersion: example.com/v1, kind: Widget, metadata: {name: free}}}
  - apply: {object: {apiVersion: example.com/v1, kind: Widget, metadata: {name: held, finalizers: [example.com/hold]}}}
  - delete: {kind: CustomResourceDefinition, name: widgets.example.com, answer: ok}
  - apply: {object: {apiVersion: example.com/v1, kind: Widget, metadata: {name: late}}, answer: refused}
  - settle
  - expect: {table: objects, where: {kind: Widget}, count: 1}
  - expect: {table: objects, where: {kind: CustomResourceDefinition, deleting: true}, count: 1}
  - stale-cache: {process: garbage-collector, kind: ConfigMap, for: 600s}
  - apply-configmap: {name: settings, owners: [{kind: Widget, name: held}], answer: ok}
  - patch: {kind: Widget, name: held, merge: {metadata: {finalizers: null}}, answer: ok}
  - wait: 300s
  - expect: {table: objects, where: {kind: CustomResourceDefinition}, count: 0}
  - expect: {table: objects, where: {name: settings}, count: 1}
  - settle
  - expect: {table: objects, where: {name: settings}, count: 0}
