# Gates pull requests on a memory benchmark. It starts with the thresholds in your config. Then:
#   1. Add the repository secret OPENAI_API_KEY, and your backend's key if it has one.
#   2. Commit baselines/locomo.json, written by `npx memtrial baseline <run folder>`.
name: memtrial

on:
  pull_request:
  # Pull requests can read the default branch's cache, so unchanged prompts cost them nothing.
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: memtrial-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

env:
  BENCHMARK: locomo
  BASELINE: baselines/locomo.json

jobs:
  shard:
    # Forks and Dependabot get no secrets. They take the retrieval job instead.
    if: >-
      github.event_name != 'pull_request' ||
      (github.event.pull_request.head.repo.full_name == github.repository &&
      github.actor != 'dependabot[bot]')
    runs-on: ubuntu-latest
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    env:
      SHARD: ${{ matrix.shard }}
      SHARDS: ${{ strategy.job-total }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
          cache: npm
      - run: npm ci
      - name: Restore the data and the model replies
        id: cache
        uses: actions/cache/restore@v5
        with:
          path: ~/.cache/memtrial
          key: memtrial-${{ env.BENCHMARK }}-${{ matrix.shard }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: memtrial-${{ env.BENCHMARK }}-${{ matrix.shard }}-
      - name: Run one shard
        run: >-
          npx vitest run "benches/$BENCHMARK" --shard="$SHARD/$SHARDS"
          --reporter=blob --outputFile="blobs/shard-$SHARD.json"
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          # US dollars, for each shard.
          MEMTRIAL_BUDGET: 2
      - name: Save what was paid for, also after a failure
        if: always() && steps.cache.outcome == 'success'
        uses: actions/cache/save@v5
        with:
          path: ~/.cache/memtrial
          key: ${{ steps.cache.outputs.cache-primary-key }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: memtrial-shard-${{ matrix.shard }}
          path: blobs
          overwrite: true
          retention-days: 7

  gate:
    needs: shard
    # After a failed or cancelled shard too, since a skipped check counts as passed. The merge then
    # says what is missing, and fails.
    if: ${{ always() && needs.shard.result != 'skipped' }}
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
          cache: npm
      - run: npm ci
      - uses: actions/download-artifact@v7
        with:
          pattern: memtrial-shard-*
          path: blobs
          merge-multiple: true
      - name: Merge and gate
        run: npx vitest run --merge-reports=blobs
        env:
          MEMTRIAL_BASELINE: ${{ hashFiles(env.BASELINE) && env.BASELINE }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: memtrial-results
          path: results
          overwrite: true
      - name: Comment on the pull request
        if: ${{ !cancelled() && github.event_name == 'pull_request' && hashFiles('results/*/*/summary.md') != '' }}
        env:
          GH_TOKEN: ${{ github.token }}
          ISSUES: repos/${{ github.repository }}/issues
          NUMBER: ${{ github.event.pull_request.number }}
        run: |
          marker="<!-- memtrial $BENCHMARK -->"
          { echo "$marker"; cat results/*/*/summary.md; } > comment.md
          ours=".user.login == \"github-actions[bot]\" and (.body | startswith(\"$marker\"))"
          id=$(gh api --paginate "$ISSUES/$NUMBER/comments" --jq ".[] | select($ours) | .id" | tail -n 1)
          if [ -n "$id" ]; then
            gh api --silent --method PATCH "$ISSUES/comments/$id" --field body=@comment.md
          else
            gh api --silent "$ISSUES/$NUMBER/comments" --field body=@comment.md
          fi

  # Needs no model and no key, but an adapter that runs without secrets and returns turnIds.
  retrieval:
    if: >-
      github.event_name == 'pull_request' &&
      (github.event.pull_request.head.repo.full_name != github.repository ||
      github.actor == 'dependabot[bot]')
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
          cache: npm
      - run: npm ci
      - name: Restore the data
        uses: actions/cache/restore@v5
        with:
          path: ~/.cache/memtrial
          key: memtrial-${{ env.BENCHMARK }}-1-
          restore-keys: memtrial-${{ env.BENCHMARK }}-
      - name: Gate on retrieval
        run: npx vitest run "benches/$BENCHMARK"
        env:
          MEMTRIAL_UNTIL: search
          MEMTRIAL_BASELINE: ${{ hashFiles(env.BASELINE) && env.BASELINE }}
          MEMTRIAL_BASELINE_METRIC: evidenceRecall
          # A baseline replaces the config's thresholds, which may need answers.
          MEMTRIAL_THRESHOLDS: ${{ hashFiles(env.BASELINE) && 'evidenceRecall=0' }}
