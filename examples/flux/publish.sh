#!/usr/bin/env bash
# Usage: publish.sh FOLDER oci://REPOSITORY:TAG [FLUX FLAG...]
# Only this changes what Flux applies. A file in between keeps a failed step from being pushed.
set -euo pipefail
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT
kustomize build "$1" | capi-diff normalize > "$out/manifests.yaml"
flux push artifact "$2" --path "$out" --source "$(git remote get-url origin)" \
  --revision "sha1:$(git rev-parse HEAD)" "${@:3}"
