apiVersion: v1
kind: Secret
metadata:
  name: db
stringData:
  password: {{ .Values.password | quote }}
---
apiVersion: shop.example.com/v1
kind: Catalogue
metadata:
  name: main
spec:
  edition: {{ .Values.tag }}
{{- if .Values.banner }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: banner
data:
  text: Welcome
{{- end }}
