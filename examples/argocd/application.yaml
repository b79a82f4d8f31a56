apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: fleet
  namespace: argocd
  annotations:
    argocd.argoproj.io/compare-options: ServerSideDiff=true,IncludeMutationWebhook=true
spec:
  project: default
  source:
    repoURL: https://git.example.com/platform/fleet.git
    targetRevision: main
    path: clusters
    plugin: # Only for the sidecar. With the webhook, leave it out.
      name: capi-diff
  destination:
    server: https://kubernetes.default.svc
    namespace: fleet
  ignoreDifferences: # Only for manifests at v1beta1, where this annotation changes with every change of status.
    - group: "*cluster.x-k8s.io"
      kind: "*"
      jsonPointers: [/metadata/annotations/cluster.x-k8s.io~1conversion-data, /metadata/generation]
  syncPolicy:
    syncOptions: [ServerSideApply=true]
