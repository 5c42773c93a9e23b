# A nightly search of an operator, for the operator's own repository. Copy this file to
# .github/workflows/, set the three values under `env`, and set the repository variables
# STALEMATE_REPOSITORY to the OWNER/NAME of Stalemate's source, and STALEMATE_REF to one of its commits.
name: stalemate

on:
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: stalemate

defaults:
  run:
    shell: bash

env:
  BUILD: go build -o bin/manager .
  MANIFESTS: --install config/crd --samples config/samples
  # Scenarios that `stalemate promote` has made of earlier findings. The folder need not exist.
  REGRESSIONS: test/stalemate

jobs:
  package:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v5
        with:
          repository: ${{ vars.STALEMATE_REPOSITORY }}
          ref: ${{ vars.STALEMATE_REF }}
      - id: source
        run: echo "digest=${{ hashFiles('**') }}" >>"$GITHUB_OUTPUT"
      - uses: actions/cache@v5
        id: cache
        with:
          path: package
          key: stalemate-package-${{ steps.source.outputs.digest }}
      - name: Build the package
        if: steps.cache.outputs.cache-hit != 'true'
        run: scripts/package package
      - uses: actions/upload-artifact@v6
        with:
          name: package
          path: package/*.deb

  operator:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      # An artifact keeps no file modes, and a tar does.
      - run: CGO_ENABLED=0 bash -c "$BUILD" && tar -cf manager.tar bin/manager
      - uses: actions/upload-artifact@v6
        with:
          name: manager
          path: manager.tar

  shard:
    needs: [package, operator]
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        shard: [0, 1]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v7
        with:
          pattern: "{package,manager}"
          merge-multiple: true
      - run: tar -xf manager.tar && apt-get update -qq && apt-get install -y -qq --no-install-recommends ./stalemate*.deb
      - name: Search
        env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
        # A finding or an inconclusive run is for `report` to judge. Only bad usage fails here.
        run: |
          read -ra manifests <<<"$MANIFESTS"
          stalemate fuzz "${manifests[@]}" --seed "$GITHUB_RUN_ID" --shard "$SHARD/$SHARDS" --time 1h \
            --jobs "$(nproc)" --out "night/shard-$SHARD" -- bin/manager || test -f "night/shard-$SHARD/summary.json"
      - uses: actions/upload-artifact@v6
        with:
          name: shard-${{ matrix.shard }}-attempt-${{ github.run_attempt }}
          path: night

  report:
    needs: [package, operator, shard]
    # It runs even if a shard failed, to say which one is missing.
    if: ${{ !cancelled() && needs.package.result == 'success' && needs.operator.result == 'success' }}
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      # For the regression scenarios, and the file of accepted findings.
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v7
        with:
          pattern: "{package,manager}"
          merge-multiple: true
      - run: tar -xf manager.tar && apt-get update -qq && apt-get install -y -qq --no-install-recommends ./stalemate*.deb
      - uses: actions/download-artifact@v7
        with:
          pattern: shard-*
          path: night
          merge-multiple: true
      - uses: actions/cache/restore@v5
        with:
          path: history.sqlite
          key: stalemate-history-${{ github.run_id }}
          restore-keys: stalemate-history-
      - name: Decide the night
        run: stalemate report night --out report --history history.sqlite -- bin/manager
      - name: Run the regression scenarios
        if: ${{ !cancelled() }}
        run: test ! -d "$REGRESSIONS" || stalemate run "$REGRESSIONS" -- bin/manager
      - name: Show the summary
        if: ${{ !cancelled() && hashFiles('report/summary.md') != '' }}
        run: cat report/summary.md >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: report-attempt-${{ github.run_attempt }}
          path: report
      - uses: actions/cache/save@v5
        if: ${{ !cancelled() && hashFiles('history.sqlite') != '' }}
        with:
          path: history.sqlite
          key: stalemate-history-${{ github.run_id }}-${{ github.run_attempt }}
