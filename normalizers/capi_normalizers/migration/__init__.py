"""Moving manifests to v1beta2: whole objects, the patches of a class, and those of kustomize."""
