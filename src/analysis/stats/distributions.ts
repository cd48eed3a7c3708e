import { createRequire } from 'node:module'

interface Cephes {
  stdtr(degreesOfFreedom: number, t: number): number
  stdtri(degreesOfFreedom: number, probability: number): number
  bdtr(successes: number, trials: number, probability: number): number
}

let loaded: Cephes | undefined

// Its CommonJS build is ready at once, and loads in a third of the time that the ES module takes.
function cephes(): Cephes {
  loaded ??= createRequire(import.meta.url)('cephes') as Cephes
  return loaded
}

/** For a process that has time to spare before it needs them. */
export function loadDistributions(): void {
  cephes()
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
