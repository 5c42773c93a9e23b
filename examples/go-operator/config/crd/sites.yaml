apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: sites.web.example.com
spec:
  group: web.example.com
  names: {kind: Site, listKind: SiteList, plural: sites, singular: site}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      additionalPrinterColumns:
        - {name: Phase, type: string, jsonPath: .status.phase}
        - {name: URL, type: string, jsonPath: .status.url}
      schema:
        openAPIV3Schema:
          description: A Site is one web page, served by nginx.
          type: object
          required: [spec]
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata:
              type: object
              properties:
                # With "-site" after it, the name must be valid for a Service.
                name: {type: string, maxLength: 58, pattern: '^[a-z][-a-z0-9]*$'}
            spec:
              type: object
              required: [host]
              properties:
                host:
                  description: The name under which the site is listed in the directory.
                  type: string
                  maxLength: 253
                  pattern: '^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$'
                  x-kubernetes-validations:
                    - {rule: self == oldSelf, message: host is immutable}
                content:
                  description: The text of the page.
                  type: string
                  maxLength: 65536
                replicas:
                  description: How many pods serve the page.
                  type: integer
                  minimum: 0
                  maximum: 5
                  default: 1
                logLevel:
                  description: The least severe message that nginx logs.
                  type: string
                  enum: [info, warn, error]
                  default: warn
                port:
                  description: The port of the site's Service. Without it, there is no Service.
                  type: integer
                  minimum: 1
                  maximum: 65535
            status:
              type: object
              properties:
                observedGeneration: {type: integer, format: int64}
                phase: {type: string, enum: [Progressing, Ready, Failed]}
                message: {type: string}
                readyReplicas: {type: integer}
                url: {type: string}
