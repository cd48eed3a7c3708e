import type { MetricSpec } from '../../contract/record.ts'
import type { Interval } from '../../contract/summary.ts'
import { mcnemarP, tQuantile, tTwoSidedP } from './distributions.ts'
import { type Estimate, estimate, isBinary, type ScoredCase } from './estimate.ts'
import { type Residual, type StandardError, standardError, withNoise } from './measure.ts'
import { rangeOf, TOLERANCE } from './metric.ts'
import { type Noise, noiseBetween, noiseOf } from './noise.ts'

export interface PairedDifference {
  n: number
  before: number
  after: number
  /** After minus before. */
  difference: number
  /** The difference, with its sign turned where lower is better. */
  improvement: number
  /** This and the next three are `null` for a single question. */
  error: StandardError | null
  interval: Interval | null
  p: number | null
  /** The smallest true change that a 5% test would find about four times in five. */
  minimumDetectable: number | null
  /** Of the difference, if either run has repeats. */
  noise?: Noise
  /** Only for right-or-wrong scores with one question per scenario. */
  mcnemarP: number | null
  /** Ids of the questions that got better, and worse. */
  gained: string[]
  lost: string[]
}

/** Compares two runs on the questions that both scored. `null` if either lacks the metric there. */
export function pairedDifference(
  spec: MetricSpec,
  specs: readonly MetricSpec[],
  beforeRecords: readonly ScoredCase[],
  afterRecords: readonly ScoredCase[],
): PairedDifference | null {
  const sides = scoredByAll([beforeRecords, afterRecords])
  const [before, after] = sides.map((records) => estimate(spec, specs, records))
  if (!before || !after) return null

  const residuals = subtract(before, after)
  const n = residuals.length
  const [noiseBefore, noiseAfter] = sides.map((records) => noiseOf(spec, specs, records))
  const noise = noiseBetween(noiseBefore, noiseAfter)
  // As if one more question were gained and one lost, so that a few ties prove nothing.
  const error = withNoise(standardError(residuals, 2 * (scaleOf(spec) / n) ** 2), noise)
  const difference = after.value - before.value
  const direction = spec.lowerIsBetter ? -1 : 1
  const { gained, lost } = flips(before, after, direction)
  const independent = error?.scenarios === n && isBinary(spec, before) && isBinary(spec, after)
  return {
    n,
    before: before.value,
    after: after.value,
    difference,
    improvement: direction * difference,
    error,
    noise,
    interval: error && [difference - reach(error, 0.975), difference + reach(error, 0.975)],
    p: error && tTwoSidedP(difference / error.value, error.degreesOfFreedom),
    minimumDetectable: error && reach(error, 0.975) + reach(error, 0.8),
    mcnemarP: independent ? mcnemarP(gained.length, lost.length) : null,
    gained,
    lost,
  }
}

/** How far a one-sided bound of this confidence lies from the estimate. */
export function reach(
  error: Pick<StandardError, 'value' | 'degreesOfFreedom'>,
  confidence: number,
): number {
  return tQuantile(confidence, error.degreesOfFreedom) * error.value
}

/** Each run's records, cut down to the questions that every run scored. */
export function scoredByAll<Case extends ScoredCase>(runs: readonly (readonly Case[])[]): Case[][] {
  const counts = new Map<string, number>()
  for (const { id, status } of runs.flat()) {
    if (status === 'scored') counts.set(id, (counts.get(id) ?? 0) + 1)
  }
  return runs.map((records) => records.filter(({ id }) => counts.get(id) === runs.length))
}

function scaleOf(spec: MetricSpec): number {
  const [low, high] = rangeOf(spec)
  return Number.isFinite(high - low) ? high - low : 1
}

function subtract(before: Estimate, after: Estimate): Residual[] {
  const residuals = new Map<string, Residual>(after.terms.map((term) => [term.id, term]))
  for (const { id, scenario, residual } of before.terms) {
    residuals.set(id, { scenario, residual: (residuals.get(id)?.residual ?? 0) - residual })
  }
  return [...residuals.values()]
}

function flips(
  before: Estimate,
  after: Estimate,
  direction: number,
): Pick<PairedDifference, 'gained' | 'lost'> {
  const earlier = new Map(before.terms.map((term) => [term.id, term.score]))
  const gained: string[] = []
  const lost: string[] = []
  for (const { id, score } of after.terms) {
    const change = direction * (score - (earlier.get(id) ?? score))
    if (change > TOLERANCE) gained.push(id)
    if (change < -TOLERANCE) lost.push(id)
  }
  return { gained, lost }
}
