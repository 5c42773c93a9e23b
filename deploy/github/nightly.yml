# A nightly campaign on GitHub Actions. To switch it on, copy this file to .github/workflows/,
# and run it once by hand with start-history ticked.
name: nightly

on:
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:
    inputs:
      start-history:
        description: Start the history of nights, if there is none yet
        type: boolean
        default: false

permissions:
  contents: read

# Each night reads the corpus and the history that the one before it saved.
concurrency: nightly

defaults:
  run:
    shell: bash

env:
  # What the program needs at run time.
  LIBRARIES: libarchive13 libboost-context1.74.0 libfmt9 libjemalloc2 libprotobuf-lite32 libre2-9 libseccomp2 libsqlite3-0 libssl3 libyaml-0-2

jobs:
  build:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v5
      - run: scripts/run run scenarios
      # An artifact keeps no file modes, and a tar does.
      - run: tar -cf program.tar build/bin/stalemate deploy/run-shard
      - uses: actions/upload-artifact@v6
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
      - uses: actions/download-artifact@v7
        with:
          name: program
      - name: Install the program
        run: |
          tar -xf program.tar
          apt-get update -qq
          xargs apt-get install -y -qq --no-install-recommends <<<"$LIBRARIES"
      - uses: actions/cache/restore@v5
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
      - uses: actions/upload-artifact@v6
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
    permissions:
      # For the branch that holds the history.
      contents: write
    steps:
      - name: Install git
        run: |
          apt-get update -qq
          apt-get install -y -qq --no-install-recommends ca-certificates git
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      # For the file of accepted findings, and the way to that branch.
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v7
        with:
          name: program
      - name: Install the program
        run: |
          tar -xf program.tar
          apt-get update -qq
          xargs apt-get install -y -qq --no-install-recommends <<<"$LIBRARIES"
      - uses: actions/download-artifact@v7
        with:
          pattern: shard-*
          path: night
          merge-multiple: true
      - uses: actions/cache/restore@v5
        with:
          path: state
          key: nightly-${{ github.run_id }}
          restore-keys: nightly-
      - name: Restore the history
        id: history
        env:
          START: ${{ inputs.start-history && '--start' || '' }}
        run: deploy/github/history restore state/history.sqlite "$GITHUB_RUN_ID" ${START:+"$START"}
      - name: Decide the night
        run: build/bin/stalemate report night/shards --out report --history state/history.sqlite
      - name: Save the history
        if: ${{ !cancelled() && steps.history.outcome == 'success' }}
        run: deploy/github/history save state/history.sqlite "$GITHUB_RUN_ID"
      - name: Merge the corpora
        if: ${{ !cancelled() && steps.history.outcome == 'success' }}
        # An entry that does not pass is kept. The shards run it, so the report has judged it.
        continue-on-error: true
        run: build/bin/stalemate corpus minimise night/corpora/* --out state/corpus
      - name: Show the summary
        if: ${{ !cancelled() && hashFiles('report/summary.md') != '' }}
        run: cat report/summary.md >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: report-attempt-${{ github.run_attempt }}
          path: report
      - uses: actions/cache/save@v5
        if: ${{ !cancelled() && steps.history.outcome == 'success' }}
        with:
          path: state
          key: nightly-${{ github.run_id }}-${{ github.run_attempt }}
