import type { MetricSpec } from '../../contract/record.ts'
import { holm } from '../stats/distributions.ts'
import { measure } from '../stats/measure.ts'
import { pairedDifference } from '../stats/paired.ts'
import type { LabelledRecords } from './judge-agreement.ts'
import type { Comparison, Standing } from './types.ts'

const SIGNIFICANCE = 0.05

export interface Ranking {
  runs: Standing[]
  pairs: Comparison['pairs']
}

/** Tests every pair as one Holm family. Runs that the data cannot separate share a rank. */
export function rank(
  spec: MetricSpec,
  specs: readonly MetricSpec[],
  entries: readonly LabelledRecords[],
): Ranking {
  const tests = pairsOf(entries).flatMap(([a, b]) => {
    const paired = pairedDifference(spec, specs, a.records, b.records)
    return paired ? { a: a.label, b: b.label, paired } : []
  })
  const adjusted = holm(tests.map(({ paired }) => paired.p ?? 1))
  const pairs = tests.map(({ a, b, paired }, index) => {
    const adjustedP = adjusted[index] ?? 1
    const leader = paired.improvement > 0 ? b : a
    return {
      a,
      b,
      n: paired.n,
      difference: paired.difference,
      interval: paired.interval,
      minimumDetectable: paired.minimumDetectable,
      p: paired.p,
      adjustedP: paired.p === null ? null : adjustedP,
      mcnemarP: paired.mcnemarP,
      better: adjustedP < SIGNIFICANCE ? leader : null,
      gained: paired.gained.length,
      lost: paired.lost.length,
      gainedIds: paired.gained,
      lostIds: paired.lost,
    }
  })
  const runs = entries.map(({ label, records }) => {
    const measurement = measure(spec, specs, records)
    const defeats = pairs.filter(
      ({ a, b, better }) => (a === label && better === b) || (b === label && better === a),
    )
    return { label, rank: measurement.value === null ? null : 1 + defeats.length, ...measurement }
  })
  return { runs, pairs }
}

export function pairsOf<Item>(items: readonly Item[]): [Item, Item][] {
  return items.flatMap((a, index) => items.slice(index + 1).map((b): [Item, Item] => [a, b]))
}
