# Posts the plan on each pull request, and fails if the gate in .capi-diff.yaml does. It needs no cluster.
# The runner must have capi-diff, gh, and whichever of helm, kustomize and flux the repository uses.
name: capi-diff
on: pull_request
permissions:
  contents: read
  pull-requests: write
jobs:
  plan:
    runs-on: self-hosted
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # The merge base must be there.
          persist-credentials: false
      - name: Plan
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: capi-diff plan --base-ref "$BASE" --output markdown > "$RUNNER_TEMP/plan.md"
      - name: Post it # A pull request from a fork may not comment, and gets only the summary.
        if: ${{ !cancelled() }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.number }}
        run: |
          cat "$RUNNER_TEMP/plan.md" >> "$GITHUB_STEP_SUMMARY"
          gh pr comment "$NUMBER" --edit-last --create-if-none --body-file "$RUNNER_TEMP/plan.md" || true
