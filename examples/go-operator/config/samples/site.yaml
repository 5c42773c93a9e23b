apiVersion: web.example.com/v1
kind: Site
metadata:
  name: blog
spec:
  host: blog.example.com
  content: Hello, world.
  replicas: 2
  port: 80
