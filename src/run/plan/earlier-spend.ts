import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import fastGlob from 'fast-glob'
import { uncachedUsd } from '../../analysis/spend.ts'
import { type BackendStage, totalOf } from '../../contract/spend.ts'
import type { Summary } from '../../contract/summary.ts'
import { parseEntry } from '../../results/ledger.ts'
import { FILES } from '../../results/run-folder.ts'
import { readText } from '../../support/text-file.ts'
import type { StageEstimate } from './estimate.ts'
import type { Setup } from './setup.ts'

/**
 * Prices the backend's stages by what the gateway saw in the adapter's latest run, on this
 * benchmark if there is one. Ingestion scales with the history, and the rest with the questions.
 */
export function withEarlierSpend(
  stages: StageEstimate[],
  setup: Setup,
  label: string,
): { stages: StageEstimate[]; note?: string } {
  const earlier = setup.replay ? undefined : latestSummary(setup, label)
  if (!earlier?.backend) return { stages }
  const { calls, historyTokens } = earlier.backend
  const run = `${earlier.benchmark}/${earlier.run}`
  const unpriced = calls.find((call) => uncachedUsd(call) === null)
  if (unpriced)
    return { stages, note: `The backend's run ${run} had no price for ${unpriced.model}.` }
  const usdOf = (...names: BackendStage[]): number | null =>
    uncachedUsd(totalOf(calls.filter(({ stage }) => names.includes(stage))))
  const scaled = (usd: number | null, now: number | null, then: number): number | null =>
    usd === null || now === null || then === 0 ? null : (usd * now) / then

  function costOf(
    { stage, inputTokens, calls: count }: StageEstimate,
    { counts, answerer, repeats }: Summary,
  ): number | null {
    if (stage === 'ingest') return scaled(usdOf('ingest', 'mixed'), inputTokens, historyTokens)
    const isComparable = (stage === 'answer') === (answerer === 'adapter')
    const asked = counts.scored * (repeats?.runs.length ?? 1)
    return isComparable ? scaled(usdOf('search', 'answer'), count, asked) : null
  }

  return {
    stages: stages.map((stage) =>
      stage.model ? stage : { ...stage, costUsd: costOf(stage, earlier) },
    ),
    note: `The backend's cost is scaled from its run ${run}.`,
  }
}

function latestSummary({ settings, benchmark }: Setup, label: string): Summary | undefined {
  const cwd = resolve(settings.root, settings.out)
  const files = fastGlob.sync(`*/*/${FILES.spend}`, { cwd, stats: true, suppressErrors: true })
  const summaries = files
    .sort((a, b) => (b.stats?.mtimeMs ?? 0) - (a.stats?.mtimeMs ?? 0))
    .map(({ path }) => join(cwd, path, '..', FILES.summary))
    .flatMap((path) => (existsSync(path) && parseEntry<Summary>(readText(path))) || [])
    .filter(
      ({ adapter, backend, cost }) => adapter === label && backend?.historyTokens && !cost.unseen,
    )
  return summaries.find((summary) => summary.benchmark === benchmark.name) ?? summaries[0]
}
