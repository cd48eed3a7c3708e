import type { Interval } from '../../contract/summary.ts'

const NORMAL_975 = 1.959963984540054

/** Wilson's interval for a share of `n` items: 95% for independent ones, unless `critical` is given. */
export function wilson(share: number, n: number, critical = NORMAL_975): Interval {
  const pull = critical ** 2 / n
  const centre = (share + pull / 2) / (1 + pull)
  const halfWidth = (critical * Math.sqrt((share * (1 - share) + pull / 4) / n)) / (1 + pull)
  return [share === 0 ? 0 : centre - halfWidth, share === 1 ? 1 : centre + halfWidth]
}
