# Helm 4 takes a post-renderer only as a plugin: helm plugin install examples/helm-plugin
apiVersion: v1
type: postrenderer/v1
name: capi-diff
version: 0.3.0
runtime: subprocess
runtimeConfig:
  platformCommand:
    - {command: capi-diff, args: [normalize, --allow-empty]}
