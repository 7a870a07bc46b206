# Copy to .github/workflows/. A pull request is planned, and its merge applies those very plans.
#
# Each environment has a runner of its own, labelled with its name. It needs argocd-stack, Terraform,
# age, gh, jq and unzip, and two variables: KUBE_CONFIG_PATH, and PLAN_KEY_FILE, which names a file
# from `age-keygen`. A plan runs a pull request's code with the runner's credentials, so use this in
# a private repository only.
name: Argo CD

on:
  pull_request:
    branches: [main]
  push:
    branches: [main]
  schedule:
    - cron: "17 6 * * *"

permissions:
  contents: read

# A pull request's runs take turns, so that its comment ends on the newest plan.
concurrency: ${{ github.workflow }}-${{ github.event.number || github.run_id }}

defaults:
  run:
    shell: bash

jobs:
  plan:
    if: github.event_name == 'pull_request'
    strategy: &environments
      fail-fast: false
      matrix:
        environment: [dev, prod]
    runs-on: [self-hosted, "${{ matrix.environment }}"]
    env:
      ENVIRONMENT: ${{ matrix.environment }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Plan what the pull request touches, or everything if it is empty
        id: plan
        # With exec, a cancellation reaches argocd-stack and not only the shell.
        run: |
          mkdir "$RUNNER_TEMP/plan"
          base=origin/$GITHUB_BASE_REF
          flags=(--env "$ENVIRONMENT" --format markdown)
          git diff --quiet "$base...HEAD" || flags+=(--changed-since "$base" --single-env)
          exec argocd-stack plan "${flags[@]}" >"$RUNNER_TEMP/plan/$ENVIRONMENT.md"
      - name: Encrypt the saved plans, which hold secrets
        run: |
          mkdir -p .argocd-stack
          tar -cz .argocd-stack |
            age --encrypt --identity "${PLAN_KEY_FILE:?}" >"$RUNNER_TEMP/plan/$ENVIRONMENT.age"
      - name: Show the report
        if: ${{ !cancelled() }}
        env:
          RESULT: ${{ steps.plan.outcome == 'success' && 'untouched' || 'failed' }}
        run: |
          report=$RUNNER_TEMP/plan/$ENVIRONMENT.md
          [[ -s $report ]] || echo "## \`$ENVIRONMENT\`: $RESULT" >"$report"
          cat "$report" >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: plan-${{ github.event.number }}-${{ matrix.environment }}
          path: ${{ runner.temp }}/plan
          overwrite: true
          retention-days: 14
      - &clean
        name: Remove the saved plans
        if: always()
        run: rm -rf .argocd-stack

  # Only this job can write to the pull request, and it runs no Terraform.
  comment:
    needs: plan
    if: ${{ !cancelled() && github.event_name == 'pull_request' }}
    runs-on: ubuntu-24.04
    permissions:
      pull-requests: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: plan-*
          merge-multiple: true
          path: reports
      - name: Write the comment, or bring it up to date
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.number }}
          COMMIT: ${{ github.event.pull_request.head.sha }}
          RESULT: ${{ needs.plan.result }}
          MARKER: <!-- argocd-stack plan -->
        run: |
          shopt -s nullglob
          reports=(reports/*.md)
          run=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID
          printf '%s\n' "$MARKER" "[Planning]($run) $COMMIT ended in $RESULT." >comment.md
          for report in "${reports[@]}"; do
            echo
            # A comment takes 65,536 characters, and a cut report would leave its code block open.
            if (($(wc -c <"$report") * ${#reports[@]} < 64000)); then
              cat "$report"
            else
              head -n 1 "$report"
              echo "This plan is too long for a comment. Read it in [the run's summary]($run)."
            fi
          done >>comment.md

          issues=repos/$GITHUB_REPOSITORY/issues
          id=$(gh api --paginate "$issues/$NUMBER/comments" | jq --slurp '
            add | map(select(.user.login == "github-actions[bot]" and (.body | startswith(env.MARKER))))
            | first.id // empty')
          if [[ $id ]]; then
            gh api --silent --method PATCH "$issues/comments/$id" --field body=@comment.md
          else
            gh api --silent --method POST "$issues/$NUMBER/comments" --field body=@comment.md
          fi

  apply-dev:
    if: github.event_name == 'push'
    runs-on: [self-hosted, dev]
    environment: dev
    permissions: &read
      actions: read
      contents: read
      pull-requests: read
    env:
      ENVIRONMENT: dev
    steps: &apply
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Fetch the plans that the pull request showed when it was merged
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          refuse() {
            echo "::error::$1 To plan again, open a pull request with an empty commit."
            exit 1
          }
          api=repos/$GITHUB_REPOSITORY
          pull=$(gh api "$api/commits/$GITHUB_SHA/pulls" | jq '
            map(select(.merged_at and .merge_commit_sha == env.GITHUB_SHA))
            | first // empty | {number, merged_at, commit: .head.sha}')
          [[ $pull ]] || refuse "This commit is not the merge of a pull request."

          name=plan-$(jq .number <<<"$pull")-$ENVIRONMENT
          id=$(gh api "$api/actions/artifacts?name=$name&per_page=100" | jq --argjson pull "$pull" '
            .artifacts | map(select(.workflow_run.head_sha == $pull.commit)) | max_by(.created_at) // empty
            | select(.created_at < $pull.merged_at and (.expired | not)).id')
          [[ $id ]] || refuse "The plan is missing, has expired, or was made after the merge."

          gh api "$api/actions/artifacts/$id/zip" >"$RUNNER_TEMP/plan.zip"
          unzip -q "$RUNNER_TEMP/plan.zip" "$ENVIRONMENT.age" -d "$RUNNER_TEMP" ||
            refuse "The pull request's plan did not succeed."
          age --decrypt --identity "${PLAN_KEY_FILE:?}" "$RUNNER_TEMP/$ENVIRONMENT.age" | tar -xz .argocd-stack
      - name: Apply them, unless this environment is untouched
        # It refuses a plan whose code or state has changed, and --saved-only stops it from making another.
        run: |
          [[ -d .argocd-stack/$ENVIRONMENT ]] || exit 0
          exec argocd-stack apply --env "$ENVIRONMENT" --saved-only --yes --format markdown >>"$GITHUB_STEP_SUMMARY"
      - *clean

  apply-prod:
    needs: apply-dev
    runs-on: [self-hosted, prod]
    environment: prod
    permissions: *read
    env:
      ENVIRONMENT: prod
    steps: *apply

  drift:
    if: github.event_name == 'schedule'
    strategy: *environments
    runs-on: [self-hosted, "${{ matrix.environment }}"]
    env:
      ENVIRONMENT: ${{ matrix.environment }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Plan
        run: exec argocd-stack plan --env "$ENVIRONMENT" --json >"$RUNNER_TEMP/drift.json"
      # `plan` exits with 0 for changes that the guard allows, so the status has to be read.
      - name: Fail if anything would change
        if: ${{ !cancelled() }}
        run: |
          jq '.environments[].directories[] | select(.status != "unchanged")' "$RUNNER_TEMP/drift.json"
          jq --exit-status '.environments[0].status == "unchanged"' "$RUNNER_TEMP/drift.json" >/dev/null
      - *clean
