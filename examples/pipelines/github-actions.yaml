# Copy to .github/workflows/. Each environment has a runner of its own, labelled with its name,
# with argocd-stack, Terraform, gh and KUBE_CONFIG_PATH. A plan runs a pull request's code with the
# runner's credentials, so use this in a private repository only.
name: Argo CD

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  plan:
    if: github.event_name == 'pull_request'
    strategy:
      fail-fast: false
      matrix:
        environment: [dev, prod]
    runs-on: [self-hosted, "${{ matrix.environment }}"]
    permissions:
      contents: read
      pull-requests: write
    env:
      ENVIRONMENT: ${{ matrix.environment }}
      REPORT: plan-${{ matrix.environment }}.md
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Plan
        run: >
          argocd-stack plan --env "$ENVIRONMENT" --changed-since "origin/$GITHUB_BASE_REF"
          --single-env --format markdown > "$REPORT"
      - name: Comment, unless this environment is untouched
        if: ${{ !cancelled() }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.number }}
        run: |
          if [ -s "$REPORT" ]; then gh pr comment "$NUMBER" --body-file "$REPORT"; fi

  # One job plans and applies, since saved plans hold secrets and must not become artifacts. It has
  # no --changed-since, so that it also catches up on a push whose run failed or was cancelled.
  apply:
    if: github.event_name == 'push'
    strategy:
      fail-fast: false
      matrix:
        environment: [dev, prod]
    runs-on: [self-hosted, "${{ matrix.environment }}"]
    environment: ${{ matrix.environment }}
    concurrency: argocd-${{ matrix.environment }}
    env:
      ENVIRONMENT: ${{ matrix.environment }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Plan
        run: argocd-stack plan --env "$ENVIRONMENT"
      - name: Apply
        # With exec, a cancellation reaches argocd-stack and not only the shell.
        run: exec argocd-stack apply --env "$ENVIRONMENT" --yes --format markdown >> "$GITHUB_STEP_SUMMARY"
