apiVersion: example.com/v1
kind: Greeting
metadata: {name: morning}
spec: {}
