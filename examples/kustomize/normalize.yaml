apiVersion: v1
kind: ConfigMap
metadata:
  name: capi-diff
  annotations:
    config.kubernetes.io/function: |
      exec: {path: capi-diff, args: [normalize]}
data:
  enable: "" # The ids of opt-in rewrites, joined by commas.
