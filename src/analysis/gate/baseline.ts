import { z } from 'zod'
import { fingerprintSchema } from '../../contract/record.ts'
import type { Run } from '../../results/run-folder.ts'
import { UserError } from '../../support/errors.ts'
import { findMetric, scoresBehind } from '../stats/metric.ts'

export const BASELINE_VERSION = 1
const DECIMALS = 6

export const baselineSchema = z.object({
  baselineVersion: z.literal(BASELINE_VERSION),
  run: z.string(),
  adapter: z.string(),
  split: z.string(),
  fingerprint: fingerprintSchema,
  recallRule: z.literal([1, 2]).default(1),
  /** How many cases rest on selectively replaced replies. */
  replacedCases: z.number().default(0),
  /** The columns of `cases`. */
  scores: z.array(z.string()),
  /** Each case's scores, with `null` for one that does not apply; or `null` for an error. */
  cases: z.record(z.string(), z.array(z.number().nullable()).nullable()),
})

/** The scores of a complete run, without any text from the data set or the models. */
export type Baseline = z.infer<typeof baselineSchema>

/** A score as a baseline holds it. */
export function rounded(score: number): number {
  return Number(score.toFixed(DECIMALS))
}

/** Keeps every score, or only those behind the metrics named. */
export function createBaseline(run: Run, metrics?: readonly string[]): Baseline {
  const { folder, manifest, records, summary } = run
  if (!summary.complete) {
    throw new UserError(
      `The run in ${folder} is incomplete, so it cannot be a baseline. Run it again to finish it.`,
    )
  }
  const scores = scoresToKeep(run, metrics)
  const cases = records.map((record) => {
    const row = scores
      .map((name) => record.scores[name])
      .map((score) => (score === undefined ? null : rounded(score)))
    return [record.id, record.status === 'scored' ? row : null]
  })
  return {
    baselineVersion: BASELINE_VERSION,
    run: manifest.run,
    adapter: manifest.adapter.label,
    split: manifest.split,
    fingerprint: manifest.fingerprint,
    recallRule: manifest.recallRule ?? 1,
    replacedCases: summary.replacedCases ?? 0,
    scores,
    cases: Object.fromEntries(cases),
  }
}

function scoresToKeep({ folder, manifest, records }: Run, metrics?: readonly string[]): string[] {
  const present = new Set(records.flatMap((record) => Object.keys(record.scores)))
  if (present.size === 0) {
    throw new UserError(`The run in ${folder} has no scores. Run it without MEMTRIAL_UNTIL.`)
  }
  const wanted = metrics?.flatMap((name) => {
    const scores = scoresBehind(findMetric(manifest.metrics, name.trim()), manifest.metrics)
    if (scores.every((score) => present.has(score))) return scores
    throw new UserError(`No case of the run in ${folder} has "${name}". Choose another metric.`)
  })
  return [...new Set(wanted ?? present)].sort()
}
