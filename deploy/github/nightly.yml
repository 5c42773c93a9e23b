# A nightly campaign on GitHub Actions. To switch it on, copy this file to .github/workflows/.
name: nightly

on:
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:

permissions:
  contents: read

# Each night reads the corpus and the history that the one before it saved.
concurrency: nightly

defaults:
  run:
    shell: bash

env:
  # What the program needs at run time.
  LIBRARIES: libboost-context1.74.0 libfmt9 libjemalloc2 libsqlite3-0 libssl3 libyaml-0-2

jobs:
  build:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - run: scripts/run run scenarios
      # An artifact keeps no file modes, and a tar does.
      - run: tar -cf program.tar build/bin/stalemate deploy/run-shard
      - uses: actions/upload-artifact@v4
        with:
          name: program
          path: program.tar

  shard:
    needs: build
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 330
    strategy:
      fail-fast: false
      matrix:
        shard: [0, 1, 2, 3]
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: program
      - name: Install the program
        run: |
          tar -xf program.tar
          apt-get update -qq
          xargs apt-get install -y -qq --no-install-recommends <<<"$LIBRARIES"
      - uses: actions/cache/restore@v4
        with:
          path: state
          key: nightly-${{ github.run_id }}
          restore-keys: nightly-
      - name: Search
        env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
        run: |
          mkdir -p state/corpus night/corpora
          cp -r state/corpus "night/corpora/$SHARD"
          deploy/run-shard build/bin/stalemate night "$SHARD/$SHARDS" --seed "$GITHUB_RUN_ID" \
            --engine libfuzzer --corpus "night/corpora/$SHARD" --time 5h --jobs "$(nproc)"
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: shard-${{ matrix.shard }}-attempt-${{ github.run_attempt }}
          path: night

  report:
    needs: [build, shard]
    # It runs even if a shard failed, to say which one is missing.
    if: ${{ !cancelled() && needs.build.result == 'success' }}
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      # For the file of accepted findings.
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: program
      - name: Install the program
        run: |
          tar -xf program.tar
          apt-get update -qq
          xargs apt-get install -y -qq --no-install-recommends <<<"$LIBRARIES"
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: night
          merge-multiple: true
      - uses: actions/cache/restore@v4
        with:
          path: state
          key: nightly-${{ github.run_id }}
          restore-keys: nightly-
      - name: Merge the corpora
        run: |
          mkdir -p state
          build/bin/stalemate corpus minimise night/corpora/* --out state/corpus
      - name: Decide the night
        if: ${{ !cancelled() }}
        run: build/bin/stalemate report night/shards --out report --history state/history.sqlite
      - name: Show the summary
        if: ${{ !cancelled() && hashFiles('report/summary.md') != '' }}
        run: cat report/summary.md >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report-attempt-${{ github.run_attempt }}
          path: report
      - uses: actions/cache/save@v4
        if: ${{ !cancelled() }}
        with:
          path: state
          key: nightly-${{ github.run_id }}-${{ github.run_attempt }}
