apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: prod
  namespace: fleet
spec:
  interval: 10m
  chart:
    spec:
      chart: chart
      reconcileStrategy: Revision
      sourceRef: {kind: GitRepository, name: fleet}
      valuesFiles: [chart/values.yaml, clusters/prod.yaml]
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: stage
  namespace: fleet
spec:
  interval: 10m
  chart:
    spec:
      chart: chart
      reconcileStrategy: Revision
      sourceRef: {kind: GitRepository, name: fleet}
      valuesFiles: [chart/values.yaml, clusters/stage.yaml]
