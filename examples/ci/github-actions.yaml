# Posts the plan on each pull request, and fails if the gate in .capi-diff.yaml does. It needs no cluster.
# The runner must have Python 3.11 or later. The action installs helm, kustomize and flux.
name: capi-diff
on: pull_request
permissions:
  contents: read
  pull-requests: write
concurrency: # A run that is outdated must not have the last word in the comment.
  group: ${{ github.workflow }} ${{ github.ref }}
  cancel-in-progress: true
jobs:
  plan:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # The merge base must be there.
          persist-credentials: false
      - uses: your-organization/capi-diff@main # Name your copy of this project, and pin a commit.
