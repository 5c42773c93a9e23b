apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: catalogues.shop.example.com
spec:
  group: shop.example.com
  scope: Namespaced
  names: {kind: Catalogue, plural: catalogues, shortNames: [cat]}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      additionalPrinterColumns: [{name: Currency, type: string, jsonPath: .spec.currency}]
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [edition]
              properties:
                edition: {type: integer, minimum: 1}
                currency: {type: string, pattern: "^[A-Z]{3}$", default: EUR}
            status: {type: object, x-kubernetes-preserve-unknown-fields: true}
