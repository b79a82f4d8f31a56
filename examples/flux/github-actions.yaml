# A workflow for a runner that has flux, kubectl and capi-diff, and a read-only kubeconfig (../nightly/clusterrole.yaml).
name: capi-diff
on: pull_request
permissions:
  contents: read
jobs:
  diff:
    runs-on: self-hosted
    steps:
      - uses: actions/checkout@v4
      - name: What would this change do?
        shell: bash
        run: |
          set -o pipefail
          flux build kustomization fleet --path clusters --kustomization-file fleet.yaml --dry-run |
            capi-diff diff --prune -l kustomize.toolkit.fluxcd.io/name=fleet \
              --output markdown --fail-on delete,immutable >> "$GITHUB_STEP_SUMMARY"
