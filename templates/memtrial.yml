# Gates pull requests on thresholds, and on baselines/<benchmark>.json once you commit it:
# `memtrial baseline <run folder>` writes it. For a model's answers, add the secret OPENAI_API_KEY.
name: memtrial
on:
  pull_request:
  # Pull requests read the default branch's cache, so unchanged prompts cost them nothing.
  push:
    branches: [main]
  workflow_dispatch:
concurrency:
  group: memtrial-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}
env:
  # Forks and Dependabot get no secrets, so they are gated on retrieval alone.
  FORK: ${{ github.event_name == 'pull_request' && (github.event.pull_request.head.repo.full_name != github.repository || github.actor == 'dependabot[bot]') }}
jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    permissions: { contents: read, pull-requests: write }
    steps:
      - uses: actions/checkout@v6
        with: { persist-credentials: false }
      - uses: actions/setup-node@v6
        with: { node-version: 22 }
      - run: npm ci
      - id: cache
        uses: actions/cache/restore@v5
        with:
          path: ~/.cache/memtrial
          key: memtrial-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: memtrial-
      - name: Run and gate
        run: npx vitest run benches/generated
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          MEMTRIAL_BUDGET: 8
          MEMTRIAL_UNTIL: ${{ env.FORK == 'true' && 'search' || '' }}
          MEMTRIAL_GENERATED_BASELINE: ${{ hashFiles('baselines/generated.json') && 'baselines/generated.json' }}
          MEMTRIAL_GENERATED_BASELINE_METRIC: ${{ env.FORK == 'true' && 'factRecall,contextTokens' || '' }}
          MEMTRIAL_GENERATED_THRESHOLDS: ${{ env.FORK == 'true' && hashFiles('baselines/generated.json') && 'factRecall>=0' || '' }}
      - if: always() && steps.cache.outcome == 'success'
        uses: actions/cache/save@v5
        with:
          path: ~/.cache/memtrial
          key: ${{ steps.cache.outputs.cache-primary-key }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with: { name: memtrial-results, path: results, overwrite: true }
      - name: Comment on the pull request
        if: ${{ !cancelled() && github.event_name == 'pull_request' && env.FORK != 'true' && hashFiles('results/*/*/summary.md') }}
        env:
          GH_TOKEN: ${{ github.token }}
          ISSUES: repos/${{ github.repository }}/issues
          NUMBER: ${{ github.event.pull_request.number }}
        run: |
          { echo '<!-- memtrial -->'; cat results/*/*/summary.md; } > comment.md
          ours='.[] | select(.user.login == "github-actions[bot]" and (.body | startswith("<!-- memtrial"))) | .id'
          id=$(gh api --paginate "$ISSUES/$NUMBER/comments" --jq "$ours" | tail -n 1)
          if [ -n "$id" ]; then target=(--method PATCH "$ISSUES/comments/$id"); else target=("$ISSUES/$NUMBER/comments"); fi
          gh api --silent "${target[@]}" --field body=@comment.md
