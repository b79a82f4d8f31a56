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
  syncPolicy:
    syncOptions: [ServerSideApply=true]
