apiVersion: v1
kind: Namespace
metadata:
  name: capi-diff
  labels:
    pod-security.kubernetes.io/enforce: restricted
