import type { MetricSpec } from '../../contract/record.ts'
import type { Interval, Measurement } from '../../contract/summary.ts'
import { tQuantile } from './distributions.ts'
import { type Estimate, estimate, isBinary, type ScoredCase } from './estimate.ts'
import { rangeOf } from './metric.ts'
import { type StandardError, standardError } from './standard-error.ts'
import { TOLERANCE } from './tolerance.ts'
import { wilson } from './wilson.ts'

/** A metric over the scored records that have it, with a 95% interval clustered by scenario. */
export function measure(
  spec: MetricSpec,
  specs: readonly MetricSpec[],
  records: readonly ScoredCase[],
): Measurement {
  const result = estimate(spec, specs, records)
  if (!result) return { value: null, n: 0, interval: null }
  const error = standardError(result.terms)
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
