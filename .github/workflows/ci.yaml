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
    strategy:
      fail-fast: false
      matrix:
        # The scenarios refuse to run if this list differs from their groups.
        group: [landing, drift, failures, access, ingress, sources, applications, runner, recovery, secrets, adoption, versions, availability]
        # The slow tests that need no cluster.
        include:
          - group: plans
    # The runner has Rust and Docker, and .ci/run installs the rest.
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    env:
      # The runner could pull the official images, but the tests have only ever run on built ones.
      ARGOCD_STACK_IMAGES: built
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
          # The upgrade scenario installs the release's commit.
          fetch-depth: 0
      - uses: Swatinem/rust-cache@v2
        with:
          shared-key: tests
          save-if: ${{ matrix.group == 'landing' }}
      - name: Cache the lab's tools and images
        uses: actions/cache@v4
        with:
          path: |
            ~/.cache/argocd-stack/images
            ~/.cache/argocd-stack/packages
            ~/.cache/argocd-stack/rootfs
          key: lab-${{ hashFiles('harness/lab/src/images/**', 'harness/lab/src/tools/**', 'harness/lab/assets/**') }}
      - name: Let the lab build images without root
        run: |
          sudo apt-get update
          sudo apt-get install --yes uidmap
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run ${{ matrix.group }}
      - name: Keep what a failed scenario left
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: evidence-${{ matrix.group }}
          path: target/tmp
          if-no-files-found: ignore
