import type { Interval } from '../../contract/summary.ts'
import { loadNow } from '../../support/package.ts'

interface Cephes {
  stdtr(degreesOfFreedom: number, t: number): number
  stdtri(degreesOfFreedom: number, probability: number): number
  bdtr(successes: number, trials: number, probability: number): number
}

let loaded: Cephes | undefined

// Its CommonJS build is ready at once, and loads in a third of the time that the ES module takes.
function cephes(): Cephes {
  loaded ??= loadNow<Cephes>('cephes')
  return loaded
}

const quantiles = new Map<string, number>()

export function tQuantile(probability: number, degreesOfFreedom: number): number {
  const key = `${probability} ${degreesOfFreedom}`
  const quantile = quantiles.get(key) ?? cephes().stdtri(degreesOfFreedom, probability)
  quantiles.set(key, quantile)
  return quantile
}

export function tTwoSidedP(t: number, degreesOfFreedom: number): number {
  return 2 * cephes().stdtr(degreesOfFreedom, -Math.abs(t))
}

/** The exact McNemar test. It holds only when the questions are independent. */
export function mcnemarP(gained: number, lost: number): number {
  if (gained === lost) return 1
  return Math.min(1, 2 * cephes().bdtr(Math.min(gained, lost), gained + lost, 0.5))
}

const NORMAL_975 = 1.959963984540054

/** Wilson's interval for a share of `n` items: 95% for independent ones, unless `critical` is given. */
export function wilson(share: number, n: number, critical = NORMAL_975): Interval {
  const pull = critical ** 2 / n
  const centre = (share + pull / 2) / (1 + pull)
  const halfWidth = (critical * Math.sqrt((share * (1 - share) + pull / 4) / n)) / (1 + pull)
  return [share === 0 ? 0 : centre - halfWidth, share === 1 ? 1 : centre + halfWidth]
}

/** Holm's adjustment of a family of p-values, in the order given. */
export function holm(pValues: readonly number[]): number[] {
  const ascending = pValues.map((p, index) => ({ p, index })).sort((a, b) => a.p - b.p)
  const adjusted = [...pValues]
  let highest = 0
  for (const [position, { p, index }] of ascending.entries()) {
    highest = Math.max(highest, Math.min(1, (pValues.length - position) * p))
    adjusted[index] = highest
  }
  return adjusted
}
