import { rangeOf } from '../../src/analysis/stats/metric.ts'
import type { MetricSpec } from '../../src/contract/record.ts'
import type { Interval, Measurement } from '../../src/contract/summary.ts'

/** The metric's whole range, so that no chart makes a small difference look large. */
export function axisOf(spec: MetricSpec, measurements: Measurement[]): Interval {
  const [low, high] = rangeOf(spec)
  if (Number.isFinite(high)) return [low, high]
  const ends = measurements.map(({ value, interval }) => interval?.[1] ?? value ?? low)
  return [low, Math.max(low + 1, ...ends)]
}

/** Where a value lies on an axis, from 0 to 1. */
export function shareOf(value: number, [low, high]: Interval): number {
  return Math.min(1, Math.max(0, (value - low) / (high - low)))
}
