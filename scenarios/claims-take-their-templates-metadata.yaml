version: 1
about: A claim gets the annotations, finalizers and owners of its template, and keeps them when its set goes.
world: {kubernetes: {}}
steps:
  - apply:
      object:
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: store}
        spec:
          serviceName: store
          selector: {matchLabels: {app: store}}
          template:
            metadata: {labels: {app: store}}
            spec: {containers: [{name: main, image: v1, volumeMounts: [{name: data, mountPath: /data}]}]}
          volumeClaimTemplates:
            - metadata:
                name: data
                annotations: {backup: daily}
                finalizers: [example.com/hold]
                ownerReferences: [{apiVersion: example.com/v1, kind: Store, name: main, uid: "1"}]
              spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  - settle
  - expect: {table: pods, where: {name: store-0, ready: true}, count: 1}
  - delete: {kind: StatefulSet, name: store}
  - settle
  - expect: {table: claims, where: {name: data-store-0, owner: main, finalizers: 2, metadata.annotations.backup: daily}, count: 1}
