apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: fleet
  namespace: flux-system
spec:
  interval: 10m
  path: ./clusters
  prune: true
  sourceRef: {kind: GitRepository, name: fleet}
