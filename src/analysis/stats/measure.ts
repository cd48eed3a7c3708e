import type { MetricSpec } from '../../contract/record.ts'
import type { Interval, Measurement } from '../../contract/summary.ts'
import { tQuantile, wilson } from './distributions.ts'
import { type Estimate, estimate, isBinary, type ScoredCase } from './estimate.ts'
import { rangeOf, TOLERANCE } from './metric.ts'
import { type Noise, noiseOf, sumOf } from './noise.ts'

/** A metric over the scored records that have it, with a 95% interval clustered by scenario. */
export function measure(
  spec: MetricSpec,
  specs: readonly MetricSpec[],
  records: readonly ScoredCase[],
): Measurement {
  const result = estimate(spec, specs, records)
  if (!result) return { value: null, n: 0, interval: null }
  const error = withNoise(standardError(result.terms), noiseOf(spec, specs, records))
  return {
    value: result.value,
    n: result.terms.length,
    interval: error && intervalOf(spec, result, error),
    ...(error?.fewScenarios && { fewScenarios: true }),
    ...(result.categories !== undefined && { categories: result.categories }),
  }
}

function intervalOf(spec: MetricSpec, result: Estimate, error: StandardError): Interval | null {
  const { value, terms } = result
  const critical = tQuantile(0.975, error.degreesOfFreedom)
  const hasSpread = error.value > TOLERANCE
  if (isBinary(spec, result)) {
    const effectiveN = hasSpread ? (value * (1 - value)) / error.value ** 2 : terms.length
    return wilson(value, effectiveN, critical)
  }
  if (!hasSpread) return null
  const [low, high] = rangeOf(spec)
  const halfWidth = critical * error.value
  return [Math.max(low, value - halfWidth), Math.min(high, value + halfWidth)]
}

/** With fewer scenarios, a clustered interval is too wide to say anything. */
const MIN_SCENARIOS = 5

/** One question's share of the error of an estimate. */
export interface Residual {
  scenario: string
  residual: number
}

export interface StandardError {
  value: number
  degreesOfFreedom: number
  scenarios: number
  /** The questions were taken as independent, so it speaks of these histories only. */
  fewScenarios: boolean
}

/**
 * The larger of the error clustered by scenario and the error of independent questions, whose
 * variance is raised by `padding`. There is none for a single question.
 */
export function standardError(residuals: readonly Residual[], padding = 0): StandardError | null {
  const n = residuals.length
  if (n < 2) return null

  const totals = new Map<string, number>()
  let squares = 0
  for (const { scenario, residual } of residuals) {
    totals.set(scenario, (totals.get(scenario) ?? 0) + residual)
    squares += residual ** 2
  }
  const scenarios = totals.size
  const independent = Math.sqrt((n / (n - 1)) * squares + padding)
  if (scenarios < MIN_SCENARIOS) {
    return { value: independent, degreesOfFreedom: n - 1, scenarios, fewScenarios: true }
  }

  let scenarioSquares = 0
  for (const total of totals.values()) scenarioSquares += total ** 2
  const clustered = Math.sqrt((scenarios / (scenarios - 1)) * scenarioSquares)
  return {
    value: Math.max(clustered, independent),
    degreesOfFreedom: scenarios - 1,
    scenarios,
    fewScenarios: false,
  }
}

/** Adds the noise between runs that an error does not have yet. Clusters have their scenarios' own. */
export function withNoise(error: StandardError | null, noise?: Noise): StandardError | null {
  if (!error || !noise) return error
  const { value, degreesOfFreedom } = sumOf(
    { ...error, value: error.value ** 2 },
    { ...noise, value: error.fewScenarios ? noise.value : noise.shared },
  )
  return { ...error, value: Math.sqrt(value), degreesOfFreedom }
}
