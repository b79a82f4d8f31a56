"""From a kustomization, a chart or a folder to manifests."""
