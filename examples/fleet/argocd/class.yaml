apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: class
  namespace: argocd
spec:
  project: default
  source: {repoURL: "https://git.example.com/platform/fleet.git", targetRevision: main, path: class}
  destination: {server: "https://kubernetes.default.svc", namespace: fleet}
  syncPolicy:
    automated: {prune: true}
