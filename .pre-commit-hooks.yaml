- id: capi-diff-normalize
  name: capi-diff normalize
  description: Spell Cluster API manifests as the cluster will store them.
  entry: capi-diff normalize --write --skip-other-files
  language: python
  types: [yaml]
