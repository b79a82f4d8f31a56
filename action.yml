name: capi-diff plan
description: Say which machines a pull request replaces and what will be refused, and post that on the pull request.
inputs:
  paths:
    description: The manifests, one path to a line. By default, those of .capi-diff.yaml.
    default: ""
  base-ref:
    description: The revision to compare with. Check out with fetch-depth 0, so that the merge base is there.
    default: ${{ github.event.pull_request.base.sha }}
  fail-on:
    description: The effects that fail the step, joined by commas. By default, those of the base's .capi-diff.yaml, or else any.
    default: ""
  token:
    description: A token that may comment on the pull request. If it is empty, only the job's summary is written.
    default: ${{ github.token }}
runs:
  using: composite
  steps:
    - name: Install capi-diff
      shell: bash
      run: |
        python3 -m venv "$RUNNER_TEMP/capi-diff"
        "$RUNNER_TEMP/capi-diff/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
    - name: Plan
      shell: bash
      env:
        LISTED: ${{ inputs.paths }}
        CAPI_DIFF_BASE_REF: ${{ inputs.base-ref }}
        CAPI_DIFF_FAIL_ON: ${{ inputs.fail-on }}
      run: |
        mapfile -t paths < <(grep . <<< "$LISTED")
        "$RUNNER_TEMP/capi-diff/bin/capi-diff" plan --output markdown -- "${paths[@]}" |
          tee "$RUNNER_TEMP/plan.md" >> "$GITHUB_STEP_SUMMARY"
    - name: Post it
      if: ${{ !cancelled() && inputs.token != '' && github.event.number }}
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        NUMBER: ${{ github.event.number }}
      run: |
        test -s "$RUNNER_TEMP/plan.md" || echo "capi-diff failed; see the job's log." > "$RUNNER_TEMP/plan.md"
        gh pr comment "$NUMBER" --edit-last --create-if-none --body-file "$RUNNER_TEMP/plan.md" ||
          echo "::warning::The plan could not be posted, as on a pull request from a fork. It is in the job's summary."
