# Posts the plan on each merge request, and fails if the gate in .capi-diff.yaml does. It needs no cluster.
# The runner must have capi-diff, curl, and whichever of helm, kustomize and flux the repository uses.
# NOTES_TOKEN is a project access token with the scope api, since a job's own token may not comment.
capi-diff:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0" # The merge base must be there.
  script:
    - env -u NOTES_TOKEN capi-diff plan --base-ref "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --output markdown > plan.md
  after_script:
    - >-
      curl --fail --silent --show-error --header "PRIVATE-TOKEN: $NOTES_TOKEN" --data-urlencode body@plan.md
      "$CI_API_V4_URL/projects/$CI_PROJECT_ID/merge_requests/$CI_MERGE_REQUEST_IID/notes"
