// How much a score moves between runs of one system, as told by a run's repeats.
import type { MetricSpec } from '../../contract/record.ts'
import { estimate, type ScoredCase } from './estimate.ts'

/** Whole repeats that differ by this many times what their scenarios explain have moved as one. */
const SHARED_RATIO = 3

/** A variance, and how well it is known. */
export interface Variance {
  value: number
  degreesOfFreedom: number
}

/** The variance that chance alone gives to the mean of a run's repeats. */
export interface Noise extends Variance {
  repeats: number
  /** The part that moves all scenarios together, which clustering by scenario cannot see. */
  shared: number
}

/** The records as each repeat scored them. Empty without repeats. */
export function byRepeat(records: readonly ScoredCase[]): ScoredCase[][] {
  const count = records.find(({ repeats }) => repeats)?.repeats?.length ?? 0
  return Array.from({ length: count }, (_, repeat) =>
    records.flatMap(({ id, scenario, category, status, repeats }) => {
      const scores = repeats?.[repeat]?.scores
      return scores ? { id, scenario, category, status, scores } : []
    }),
  )
}

export function noiseOf(
  spec: MetricSpec,
  specs: readonly MetricSpec[],
  records: readonly ScoredCase[],
): Noise | undefined {
  const runs = byRepeat(records.filter(({ repeats }) => repeats?.every(Boolean)))
  const pooled = runs.flatMap((run, repeat) =>
    run.map((record) => ({ ...record, id: `${repeat} ${record.id}` })),
  )
  const terms = estimate(spec, specs, pooled)?.terms
  if (!terms) return undefined

  // Each scenario's share of the pooled score's error, repeat by repeat.
  const shares = new Map<string, number[]>()
  const totals = runs.map(() => 0)
  for (const { id, scenario, residual } of terms) {
    const repeat = Number.parseInt(id, 10)
    const row = shares.get(scenario) ?? runs.map(() => 0)
    shares.set(scenario, row)
    row[repeat] = (row[repeat] ?? 0) + residual
    totals[repeat] = (totals[repeat] ?? 0) + residual
  }
  const repeats = runs.length
  const within = [...shares.values()].reduce((sum, row) => sum + varianceOfSum(row), 0)
  const between = varianceOfSum(totals)
  if (between > SHARED_RATIO * within)
    return { repeats, value: between, degreesOfFreedom: repeats - 1, shared: between - within }
  return { repeats, value: within, degreesOfFreedom: shares.size * (repeats - 1), shared: 0 }
}

/** That of a difference. A run without repeats is taken to be as noisy as one repeat of the other. */
export function noiseBetween(a: Noise | undefined, b: Noise | undefined): Noise | undefined {
  if (a && b) return { ...sumOf(a, b), repeats: a.repeats, shared: a.shared + b.shared }
  const known = a ?? b
  if (!known) return undefined
  const factor = 1 + known.repeats
  return { ...known, value: factor * known.value, shared: factor * known.shared }
}

/** With Satterthwaite's degrees of freedom. */
export function sumOf(a: Variance, b: Variance): Variance {
  const value = a.value + b.value
  const doubt = a.value ** 2 / a.degreesOfFreedom + b.value ** 2 / b.degreesOfFreedom
  const degreesOfFreedom = doubt > 0 ? Math.floor(value ** 2 / doubt + 1e-9) : a.degreesOfFreedom
  return { value, degreesOfFreedom }
}

function varianceOfSum(values: number[]): number {
  const mean = values.reduce((sum, value) => sum + value) / values.length
  const squares = values.reduce((sum, value) => sum + (value - mean) ** 2, 0)
  return (values.length / (values.length - 1)) * squares
}
