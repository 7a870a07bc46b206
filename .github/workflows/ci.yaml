name: CI

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    # The runner has Rust and Docker, and .ci/run installs the rest.
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: .ci/run
      - name: Keep what a failed scenario left
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: evidence
          path: target/tmp
          if-no-files-found: ignore
