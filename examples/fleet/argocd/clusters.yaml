apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: clusters
  namespace: argocd
spec:
  goTemplate: true
  generators:
    - git:
        repoURL: https://git.example.com/platform/fleet.git
        revision: main
        files: [{path: "clusters/*.yaml"}]
  template:
    metadata:
      name: '{{ trimSuffix ".yaml" .path.filename }}'
    spec:
      project: default
      source:
        repoURL: https://git.example.com/platform/fleet.git
        targetRevision: main
        path: chart
        helm:
          valueFiles: ["/clusters/{{ .path.filename }}"]
      destination: {server: "https://kubernetes.default.svc", namespace: fleet}
      syncPolicy:
        automated: {prune: true}
