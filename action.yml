name: capi-diff plan
description: Say which machines a pull request replaces and what will be refused, and post that on the pull request.
inputs:
  paths:
    description: The manifests, one path to a line. By default, those of .capi-diff.yaml.
    default: ""
  base-ref:
    description: The revision to compare with; by default, the pull request's base. Check out with fetch-depth 0.
    default: ""
  fail-on:
    description: The effects that fail the step, joined by commas. By default, those of the base's .capi-diff.yaml, or else any.
    default: ""
  token:
    description: A token that may comment on the pull request. If it is empty, only the job's summary is written.
    default: ${{ github.token }}
  comment-name:
    description: Each name, with each list of paths, has a comment of its own, which later runs update.
    default: ${{ github.workflow }} ${{ github.job }} ${{ strategy.job-index }}
  install-renderers:
    description: Whether to install helm, kustomize and flux. With false, those on the runner's PATH are used.
    default: "true"
runs:
  using: composite
  # Only the step that plans works in the checkout, whose files may be a stranger's.
  steps:
    - name: Install capi-diff
      id: install
      shell: bash
      working-directory: ${{ runner.temp }}
      run: |
        rm -f "$RUNNER_TEMP/plan.md" # That of an earlier use in this job must not be posted for this one.
        python3 -I -m venv "$RUNNER_TEMP/capi-diff"
        "$RUNNER_TEMP/capi-diff/bin/python" -I -m pip install --quiet "$GITHUB_ACTION_PATH"
        if test -d "$RUNNER_TEMP/capi-diff-renderers"; then # From an earlier use in this job.
          echo has-renderers=true >> "$GITHUB_OUTPUT"
        fi
    - name: Install micromamba
      if: ${{ inputs.install-renderers == 'true' && !steps.install.outputs.has-renderers }}
      uses: mamba-org/setup-micromamba@d7c9bd84e824b79d2af72a2d4196c7f4300d3476 # v3.0.0
      with:
        micromamba-version: 2.0.5-0
        micromamba-binary-path: ${{ runner.temp }}/capi-diff-micromamba/micromamba
        init-shell: none
        post-cleanup: none
    - name: Install the renderers
      if: ${{ inputs.install-renderers == 'true' && !steps.install.outputs.has-renderers }}
      shell: bash
      working-directory: ${{ runner.temp }}
      run: |
        "$RUNNER_TEMP/capi-diff-micromamba/micromamba" create --yes --quiet --prefix "$RUNNER_TEMP/capi-diff-renderers" \
          --override-channels --channel conda-forge kubernetes-helm=4.2.0 kustomize=5.8.1 flux=2.8.8
    - name: Plan
      shell: bash
      env:
        USES_OUR_RENDERERS: ${{ inputs.install-renderers }}
        LISTED: ${{ inputs.paths }}
        CAPI_DIFF_BASE_REF: ${{ inputs.base-ref }}
        CAPI_DIFF_FAIL_ON: ${{ inputs.fail-on }}
        REQUEST_BASE: ${{ github.event.pull_request.base.sha }}
        REQUEST_HEAD: ${{ github.event.pull_request.head.sha }}
      run: |
        if [[ $USES_OUR_RENDERERS == [Tt][Rr][Uu][Ee] ]]; then
          export PATH="$RUNNER_TEMP/capi-diff-renderers/bin:$PATH"
        fi
        # GitHub's merge commit may stand on a later base than the event names.
        if test "$(git rev-parse --quiet --verify HEAD^2)" = "${REQUEST_HEAD:-none}"; then
          REQUEST_BASE=HEAD^1
        fi
        export CAPI_DIFF_BASE_REF="${CAPI_DIFF_BASE_REF:-$REQUEST_BASE}"
        mapfile -t paths < <(grep . <<< "$LISTED")
        "$RUNNER_TEMP/capi-diff/bin/capi-diff" plan --output markdown -- "${paths[@]}" |
          tee "$RUNNER_TEMP/plan.md" >> "$GITHUB_STEP_SUMMARY"
    - name: Post it
      if: ${{ !cancelled() && inputs.token != '' && github.event.number }}
      shell: bash
      working-directory: ${{ runner.temp }}
      env:
        GH_TOKEN: ${{ inputs.token }}
        NUMBER: ${{ github.event.number }}
        NAME: ${{ inputs.comment-name }} ${{ inputs.paths }}
      run: |
        touch "$RUNNER_TEMP/plan.md"
        "$RUNNER_TEMP/capi-diff/bin/capi-diff" comment "$RUNNER_TEMP/plan.md" --request "$NUMBER" --name "$NAME" ||
          echo "::warning::The plan could not be posted, as on a pull request from a fork. It is in the job's summary."
