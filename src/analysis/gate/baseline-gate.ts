import { posix } from 'node:path'
import type { Manifest } from '../../contract/manifest.ts'
import type { MetricSpec, Scores } from '../../contract/record.ts'
import type { BaselineCheck, GateResult, Renewal } from '../../contract/summary.ts'
import { UserError } from '../../support/errors.ts'
import { harnessDifferences } from '../compare/harness.ts'
import type { ScoredCase } from '../stats/estimate.ts'
import { scoresBehind, stageOf, TOLERANCE } from '../stats/metric.ts'
import { type PairedDifference, pairedDifference, reach } from '../stats/paired.ts'
import { type Baseline, rounded } from './baseline.ts'
import { refuseMostlyErrors } from './gated-metric.ts'
import type { Margin } from './margins.ts'
import { unmeasured } from './threshold-gate.ts'

const PASS_CONFIDENCE = 0.95
const FAIL_CONFIDENCE = 0.99
const MAX_IDS_SHOWN = 3
const LARGE_CONTEXT_RATIO = 1.25
const CONTEXT_TOKENS: MetricSpec = { name: 'contextTokens', kind: 'mean', unit: 'count' }
const CITED_TURN_SCORES = ['evidenceRecall', 'evidenceHit']
const LEXICAL_UPGRADE =
  "The lexical judge now compares numbers and dates by value. Run the baseline's code again, and renew the baseline with `memtrial baseline <run>`."

export interface BaselineGate {
  /** What reports call the baseline. */
  name: string
  /** From the current folder. Left out for a run folder. */
  file?: string
  baseline: Baseline
  spec: MetricSpec
  margin: Margin
  /** Block an inconclusive result too. */
  strict: boolean
}

/** Throws unless the run can be measured against the baseline. */
export function refuseUnfitBaseline(manifest: Manifest, gate: BaselineGate): void {
  const { name, baseline, spec } = gate
  const refusal = (reason: string): UserError =>
    new UserError(`The baseline ${name} is refused: ${reason}`)

  const { benchmark } = manifest.fingerprint
  if (baseline.fingerprint.benchmark !== benchmark) {
    const variable = `MEMTRIAL_${benchmark.toUpperCase().replaceAll('-', '_')}_BASELINE`
    throw refusal(
      `its benchmark is ${baseline.fingerprint.benchmark}, not ${benchmark}. ` +
        `Give each benchmark its own, as in ${variable}.`,
    )
  }

  const differences = harnessDifferences([baseline, manifest], stageOf(spec))
  if (differences.length > 0) {
    const lines = differences.map(
      ({ label, values: [then, now] }) => `  - ${label}: ${then} in the baseline, ${now} now`,
    )
    const cure = "Use the baseline's settings, or write a new one with `memtrial baseline <run>`."
    const hasOtherLexicalJudge =
      [baseline, manifest].every(({ fingerprint }) => fingerprint.judge === 'lexical') &&
      differences.some(({ field }) => field === 'judgePrompts')
    const advice = hasOtherLexicalJudge ? LEXICAL_UPGRADE : cure
    throw refusal(['it was measured with another harness.', ...lines, advice].join('\n'))
  }

  const missing = manifest.cases.filter((id) => !Object.hasOwn(baseline.cases, id))
  if (missing.length > 0) {
    throw refusal(
      `it lacks ${missing.length} of the ${manifest.cases.length} selected questions, such as ` +
        `${missing.slice(0, MAX_IDS_SHOWN).join(', ')}. Select the baseline's questions, or ` +
        'write a new baseline from a run that has them all.',
    )
  }

  const columns = scoresBehind(spec, manifest.metrics).map((score) =>
    baseline.scores.indexOf(score),
  )
  const isMeasured = (column: number): boolean =>
    manifest.cases.some((id) => typeof baseline.cases[id]?.[column] === 'number')
  if (!columns.every(isMeasured)) {
    throw refusal(
      `it has no "${spec.name}" for the selected questions. Name another metric in ` +
        'MEMTRIAL_BASELINE_METRIC, or write a new baseline from a run that has this one.',
    )
  }
}

export function checkBaseline(
  gate: BaselineGate,
  manifest: Manifest,
  records: readonly ScoredCase[],
): BaselineCheck {
  const { name, file, baseline, spec, strict } = gate
  const { metrics: specs, recallRule = 1 } = manifest
  refuseMostlyErrors(`"${spec.name}"`, spec, specs, records)
  const pairable = records.map((record) =>
    baseline.cases[record.id] ? record : { ...record, status: 'error' as const },
  )
  refuseMostlyErrors(`Against the baseline ${name}, "${spec.name}"`, spec, specs, pairable)
  const earlier = records.flatMap((record) => asInBaseline(record, baseline) ?? [])
  const paired = pairedDifference(spec, specs, earlier, records)
  if (!paired) throw unmeasured(spec)
  const { amount, isShare } = gate.margin
  const margin = isShare ? amount * paired.before : amount
  const verdict = verdictOf(paired, margin)
  const { noise } = paired
  const noiseReach = noise && reach({ ...noise, value: Math.sqrt(noise.value) }, FAIL_CONFIDENCE)
  // One collapsed scenario widens the interval so much that the verdict never reaches `fail`.
  const beyondMargin = paired.improvement < -Math.max(margin, noiseReach ?? 0) - TOLERANCE
  return {
    baseline: name,
    metric: spec.name,
    margin,
    ...(isShare && { marginShare: amount }),
    verdict,
    blocked: verdict === 'fail' || (verdict === 'inconclusive' && (strict || beyondMargin)),
    n: paired.n,
    baselineValue: paired.before,
    value: paired.after,
    difference: paired.difference,
    interval: paired.interval,
    minimumDetectable: paired.minimumDetectable,
    ...(noiseReach !== undefined && { noise: noiseReach }),
    gained: paired.gained,
    lost: paired.lost,
    ...(isFarBetter(paired, margin) && { outgrown: renewalOf(gate, manifest, records) }),
    ...(baseline.recallRule < recallRule &&
      restsOnCitedTurns(spec, specs) && { olderRecallRule: { file } }),
    ...(baseline.replacedCases > 0 && { replacedCases: baseline.replacedCases }),
  }
}

/** Any recall can be bought with more context, so every verdict tells of a large change in it. */
export function contextChange(
  baseline: Baseline,
  records: readonly ScoredCase[],
): GateResult['contextChange'] {
  const earlier = records.flatMap((record) => asInBaseline(record, baseline) ?? [])
  const paired = pairedDifference(CONTEXT_TOKENS, [], earlier, records)
  if (!paired) return undefined
  const { before, after } = paired
  const isLarge = Math.max(before, after) > LARGE_CONTEXT_RATIO * Math.min(before, after)
  return isLarge ? { before, after } : undefined
}

/** The mirror image of a pass: with the same confidence, the gain is larger than the margin. */
function isFarBetter({ improvement, error }: PairedDifference, margin: number): boolean {
  return error !== null && improvement - reach(error, PASS_CONFIDENCE) > margin
}

function renewalOf(
  { baseline, file }: BaselineGate,
  { settings, benchmark, run }: Manifest,
  records: readonly ScoredCase[],
): Renewal {
  const hasAll =
    records.length >= Object.keys(baseline.cases).length &&
    baseline.scores.every((name) => records.some(({ scores }) => name in scores))
  const runFolder = posix.join(String(settings?.out ?? 'results'), benchmark.name, run)
  return { file, ...(hasAll && { runFolder }) }
}

function restsOnCitedTurns(spec: MetricSpec, specs: readonly MetricSpec[]): boolean {
  const scores = scoresBehind(spec, specs)
  return spec.needs !== undefined || scores.some((score) => CITED_TURN_SCORES.includes(score))
}

function verdictOf(
  { improvement, error }: PairedDifference,
  margin: number,
): BaselineCheck['verdict'] {
  if (!error) return 'inconclusive'
  if (improvement - reach(error, PASS_CONFIDENCE) > -margin) return 'pass'
  return improvement + reach(error, FAIL_CONFIDENCE) < 0 ? 'fail' : 'inconclusive'
}

/** The same question with the baseline's scores. One that differs only by rounding is unchanged. */
function asInBaseline(record: ScoredCase, baseline: Baseline): ScoredCase | undefined {
  const row = baseline.cases[record.id]
  if (!row) return undefined
  const scores: Scores = {}
  for (const [column, name] of baseline.scores.entries()) {
    const then = row[column]
    const now = record.scores[name]
    if (typeof then !== 'number') continue
    scores[name] = now !== undefined && rounded(now) === then ? now : then
  }
  const { id, scenario, category } = record
  const repeats = baseline.repeats?.[id]?.map(
    (each) => each && { scores: scoresOf(each, baseline) },
  )
  return { id, scenario, category, status: 'scored', scores, repeats }
}

function scoresOf(row: (number | null)[], { scores }: Baseline): Scores {
  const entries = scores.map((name, column) => [name, row[column]])
  return Object.fromEntries(entries.filter(([, score]) => typeof score === 'number'))
}
