version: 1
about: A definition is installed from a folder, and a sample from a file gets its default.
world:
  kubernetes: {install: [config/crd]}
steps:
  - apply: {file: config/samples/greeting.yaml}
  - expect: {table: objects, where: {kind: Greeting, spec.text: hello}, count: 1}
  - patch: {kind: Greeting, name: morning, merge: {spec: {text: good morning}}}
  - expect: {table: objects, where: {kind: Greeting, metadata.generation: 2}, count: 1}
