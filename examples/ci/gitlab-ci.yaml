# Posts the plan on each merge request, and fails if the gate in .capi-diff.yaml does. It needs no cluster.
# NOTES_TOKEN is a project access token with the scope api, since a job's own token may not comment.
capi-diff:
  image: mambaorg/micromamba:2
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0" # The merge base must be there.
    SOURCE: git+https://git.example.com/capi-diff.git@main # Name your copy of this project, and pin a commit.
    TOOLS: /tmp/capi-diff-$CI_JOB_ID
  before_script: # Outside the checkout, whose files may be a stranger's, and without the token.
    - |
      mkdir "$TOOLS"
      export PATH="$TOOLS/env/bin:$PATH"
      (
        cd "$TOOLS"
        unset NOTES_TOKEN
        micromamba create --yes --quiet --prefix "$TOOLS/env" --override-channels --channel conda-forge \
          python=3.13 pip git kubernetes-helm=4.2.0 kustomize=5.8.1 flux=2.8.8
        python -I -m pip install --quiet "$SOURCE"
        git config --global --add safe.directory "$CI_PROJECT_DIR" # Another user made the checkout.
      )
  script:
    # The pipeline of a merged result stands on the target branch's tip, and only it has the first variable.
    - base="${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}"
    - env -u NOTES_TOKEN capi-diff plan --base-ref "$base" --output markdown > "$TOOLS/plan.md"
  after_script:
    - cd "$TOOLS"
    - touch plan.md # If the job failed before it planned, the comment says so.
    - env/bin/capi-diff comment plan.md --request "$CI_MERGE_REQUEST_IID" --name "$CI_JOB_NAME"
