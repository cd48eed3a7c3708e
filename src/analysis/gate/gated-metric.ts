import type { Fallback, Manifest } from '../../contract/manifest.ts'
import type { MetricSpec, Stage } from '../../contract/record.ts'
import { groupBy } from '../../support/collections.ts'
import { UserError } from '../../support/errors.ts'
import type { ScoredCase } from '../stats/estimate.ts'
import { findMetric, reaches, scoresBehind, stageOf } from '../stats/metric.ts'

interface StandIn {
  /** The first stage that it shapes. */
  stage: Stage
  description: string
  /** The setting that accepts it. */
  setting: string
}

/** The metric of this name, if a gate on it would mean something in this run. */
export function gatedMetric(manifest: Manifest, name: string): MetricSpec {
  const spec = findMetric(manifest.metrics, name)
  const stage = stageOf(spec)
  if (!reaches(manifest.until, stage)) {
    throw new UserError(
      `"${spec.name}" cannot be gated: it needs the ${stage} stage, and this run stops after ` +
        `${manifest.until}. Unset MEMTRIAL_UNTIL, or gate a metric of an earlier stage.`,
    )
  }
  return spec
}

/** A gate never passes on something that stood in because the user named nothing. */
export function refuseFallbacks(manifest: Manifest, specs: readonly MetricSpec[]): void {
  const shaped = (standIn: StandIn): MetricSpec[] =>
    specs.filter((spec) => reaches(stageOf(spec), standIn.stage))
  const standIns = manifest.fallbacks
    .map((fallback) => standInFor(fallback, manifest))
    .filter((standIn) => shaped(standIn).length > 0)
  if (standIns.length === 0) return

  const metrics = new Set(standIns.flatMap(shaped).map((spec) => spec.name))
  const settings = new Set(standIns.map((standIn) => standIn.setting))
  throw new UserError(
    [
      `The gate on ${[...metrics].join(', ')} would rest on a fallback:`,
      ...standIns.map((standIn) => `  - ${standIn.description}`),
      'Set up what is missing. Or, to gate on the fallback, name it:',
      `  ${[...settings].join(' ')}`,
    ].join('\n'),
  )
}

function standInFor(fallback: Fallback, { adapter }: Manifest): StandIn {
  const standIns: Record<Fallback, StandIn> = {
    adapter: {
      stage: 'ingest',
      description: `the ${adapter.name} adapter, because no adapter is named`,
      setting: `MEMTRIAL_ADAPTER=${adapter.source}`,
    },
    split: {
      stage: 'ingest',
      description: 'the bundled sample, because the data set is not on disk and was not downloaded',
      setting: 'MEMTRIAL_SPLIT=sample',
    },
    answerer: {
      stage: 'answer',
      description: 'the extractive answerer, because no answer model is configured',
      setting: 'MEMTRIAL_JUDGE=lexical',
    },
    judge: {
      stage: 'judge',
      description: 'the lexical judge, because no judge model is configured',
      setting: 'MEMTRIAL_JUDGE=lexical',
    },
  }
  return standIns[fallback]
}

/**
 * MEMTRIAL_MAX_ERRORS counts over the whole run, so all the errors may lie among the cases of one
 * gated metric. The few that are left then say nothing of it.
 */
export function refuseMostlyErrors(
  name: string,
  spec: MetricSpec,
  specs: readonly MetricSpec[],
  records: readonly ScoredCase[],
): void {
  const scores = scoresBehind(spec, specs)
  const tallies = [...groupBy(records, ({ category }) => category)].map(([category, cases]) => ({
    place: ` in "${category}"`,
    ...tally(cases, scores),
  }))
  const total = {
    place: '',
    errors: tallies.reduce((sum, { errors }) => sum + errors, 0),
    measured: tallies.reduce((sum, { measured }) => sum + measured, 0),
  }
  // In a macro mean, a small category weighs as much as a large one.
  const parts = spec.kind === 'macro' ? [total, ...tallies] : [total]
  const lost = parts.find(({ errors, measured }) => errors > measured)
  if (!lost) return
  throw new UserError(
    `${name} cannot be gated: ${lost.errors} of its ${lost.errors + lost.measured} cases${lost.place} ` +
      'are errors. Mend their cause, and run again with a lower MEMTRIAL_MAX_ERRORS.',
  )
}

/** An error has no scores, so the others of its category tell whether it would have had these. */
function tally(cases: ScoredCase[], names: string[]): { errors: number; measured: number } {
  const scored = cases.filter(({ status }) => status === 'scored')
  const measured = scored.filter(({ scores }) => names.some((name) => scores[name] !== undefined))
  const applies = measured.length > 0 || scored.length === 0
  return { errors: applies ? cases.length - scored.length : 0, measured: measured.length }
}
