# A job for a runner that has flux, kubectl and capi-diff, and a read-only kubeconfig (../nightly/clusterrole.yaml).
capi-diff:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - set -o pipefail
    - flux build kustomization fleet --path clusters --kustomization-file fleet.yaml --dry-run | capi-diff diff
  allow_failure:
    exit_codes: [1] # Drift is a warning, and a failure (2) fails the pipeline.
