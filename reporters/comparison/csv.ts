import { stringify } from 'csv-stringify/sync'
import type { ComparedRun, Comparison } from '../../src/analysis/compare/types.ts'
import { oneLine } from '../../src/support/terminal-text.ts'
import { rankedRuns } from '../content/comparison.ts'
import { comparableCost } from '../content/usage.ts'

type Row = [column: string, value: string | number | boolean | null | undefined][]

const FORMULA_START = /^[=+\-@＝＋－＠]/

/** A spreadsheet takes a leading quote to mean text. The library's own guard also hits numbers. */
function csvText(text: string): string {
  return oneLine(text).replace(FORMULA_START, "'$&")
}

/** A row per run, best first. Values are fractions, and an empty cell is unknown. */
export function comparisonCsv(comparison: Comparison): string {
  const rows = rankedRuns(comparison).map((run) => rowOf(run, comparison))
  const head = rows[0]?.map(([column]) => column)
  const body = rows.map((row) => row.map(([, value]) => value))
  // Some spreadsheets also split at semicolons, which would start a new cell inside a text.
  return stringify([head, ...body], {
    cast: { string: csvText, boolean: String },
    quoted_match: /;/,
  })
}

function rowOf(run: ComparedRun, { benchmark, metric, categories, differences }: Comparison): Row {
  const { summary } = run
  const cost = comparableCost(summary)
  const byCategory: Row = Object.entries(categories).map(([category, { runs }]) => [
    `${category}.${metric.name}`,
    runs.find(({ label }) => label === run.label)?.value,
  ])
  return [
    ['rank', run.rank],
    ['run', run.label],
    ['metric', metric.name],
    ['value', run.value],
    ['low', run.interval?.[0]],
    ['high', run.interval?.[1]],
    ['n', run.n],
    ...byCategory,
    ['contextTokens', run.contextTokens],
    ['searchP50Ms', summary.latency.search?.p50Ms],
    ['searchP95Ms', summary.latency.search?.p95Ms],
    ['costUsd', cost.usd],
    ['costPartial', cost.partial],
    ['benchmark', benchmark.name],
    ['split', summary.split],
    ['answerer', summary.answerer],
    ['judge', summary.judge],
    ['judgeModel', summary.judgeModel],
    ['complete', summary.complete],
    ['fallbacks', summary.fallbacks.join(' ')],
    ['harnessDifferences', differences.map(({ field }) => field).join(' ')],
    ['commit', run.git?.commit],
    ['dirty', run.git?.dirty],
    ['backendCalls', summary.tokens.backend?.calls],
    ['backendCachedCalls', summary.tokens.backend?.cachedCalls],
    ['backendInputTokens', summary.tokens.backend?.inputTokens],
    ['backendOutputTokens', summary.tokens.backend?.outputTokens],
    ['backendUsd', summary.tokens.backend?.costUsd],
    ['ingestUsdPerMillionTokens', summary.backend?.ingestUsdPerMillionTokens],
  ]
}
