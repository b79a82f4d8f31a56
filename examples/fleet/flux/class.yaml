apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata:
  name: fleet
  namespace: fleet
spec:
  interval: 1m
  url: https://git.example.com/platform/fleet.git
  ref: {branch: main}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: class
  namespace: fleet
spec:
  interval: 10m
  path: ./class
  prune: true
  sourceRef: {kind: GitRepository, name: fleet}
