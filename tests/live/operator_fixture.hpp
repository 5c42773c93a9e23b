#pragma once

#include "program_fixture.hpp"

namespace stalemate::test {

/// Commands with tests/programs/widgets.py, in a folder that has its definition and a sample.
class OperatorCommand : public ProgramCommand {
 protected:
  OperatorCommand() { setup = "{kubernetes: {install: [crd.yaml]}}"; }

  static Words widgets(const std::string& habit = "") {
    return {"/usr/bin/python3", "-S", source_of("widgets.py"), "{kubernetes}", habit};
  }

  const std::string crd = scratch.write("crd.yaml", R"(
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  names: {kind: Widget, plural: widgets}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [size]
              properties:
                size: {type: integer, minimum: 1}
                colour: {type: string, enum: [red, blue]}
            status: {type: object, x-kubernetes-preserve-unknown-fields: true}
)");
  const std::string sample = scratch.write("sample.yaml",
                                           "{apiVersion: example.com/v1, kind: Widget, metadata: "
                                           "{name: demo}, spec: {size: 1, colour: red}}");
};

}  // namespace stalemate::test
