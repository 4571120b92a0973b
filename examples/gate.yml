# Fails a pull request that makes your detector worse. Copy this to .github/workflows/, fill in
# `env`, and commit a baseline.json made with the same stepbench (see docs/gate.md).
name: Detector gate

on:
  pull_request:
  push:
    branches: [main] # Pull requests can read the cache that this branch saves.

permissions:
  contents: read

env:
  STEPBENCH_REPOSITORY: OWNER/stepbench
  STEPBENCH_COMMIT: FULL_COMMIT_HASH
  DETECTOR: mine=exec:python3 detector.py
  SUITE: gate
  BASELINE: baseline.json

jobs:
  gate:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false

      - name: Restore stepbench and its libraries
        id: cache
        uses: actions/cache/restore@v6
        with:
          key: stepbench-${{ runner.arch }}-${{ env.STEPBENCH_COMMIT }}-${{ github.workspace }}
          path: |
            .stepbench/build-conda
            .stepbench/build/stepbench

      - if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/checkout@v7
        with:
          repository: ${{ env.STEPBENCH_REPOSITORY }}
          ref: ${{ env.STEPBENCH_COMMIT }}
          path: .stepbench
          persist-credentials: false

      - if: steps.cache.outputs.cache-hit != 'true'
        uses: mamba-org/setup-micromamba@v3

      - name: Build stepbench
        if: steps.cache.outputs.cache-hit != 'true'
        run: .stepbench/scripts/build stepbench

      # Saved here, so that a failed gate does not cost the build.
      - name: Save stepbench and its libraries
        if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/cache/save@v6
        with:
          key: ${{ steps.cache.outputs.cache-primary-key }}
          path: |
            .stepbench/build-conda
            .stepbench/build/stepbench

      # Build your detector, or install what it needs, here.

      - name: Run the suite
        id: run
        run: .stepbench/build/stepbench run "$SUITE" --detector "$DETECTOR" -o gate/run

      # Also after a run in which the detector failed, so that the summary says why.
      - name: Compare with the baseline
        if: ${{ !cancelled() && steps.run.outcome != 'skipped' }}
        run: |
          status=0
          .stepbench/build/stepbench compare "$BASELINE" gate/run -o gate/verdict || status=$?
          if [[ -f gate/verdict/compare.md ]]; then
            cat gate/verdict/compare.md >>"$GITHUB_STEP_SUMMARY"
          fi
          exit "$status"

      - name: Keep the JUnit file and the HTML pages
        if: ${{ !cancelled() && steps.run.outcome != 'skipped' }}
        uses: actions/upload-artifact@v7
        with:
          name: gate
          path: |
            gate/verdict
            gate/run/report.html
