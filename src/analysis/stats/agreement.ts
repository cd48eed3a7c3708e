import type { Interval } from '../../contract/summary.ts'
import { wilson } from './distributions.ts'

export interface Rate {
  count: number
  n: number
  /** This and the interval are `null` when `n` is 0. */
  value: number | null
  /** 95% (Wilson), taking the items as independent. */
  interval: Interval | null
}

export interface Agreement {
  /** How often the two verdicts are the same. */
  agreement: Rate
  /** Cohen's kappa. `null` when both sides always give the same one verdict. */
  kappa: number | null
}

export function rateOf<Item>(items: readonly Item[], holds: (item: Item) => boolean): Rate {
  const count = items.filter(holds).length
  const n = items.length
  if (n === 0) return { count, n, value: null, interval: null }
  return { count, n, value: count / n, interval: wilson(count / n, n) }
}

export function agreementOf(verdicts: readonly (readonly [boolean, boolean])[]): Agreement {
  const agreement = rateOf(verdicts, ([first, second]) => first === second)
  if (agreement.value === null) return { agreement, kappa: null }
  const firstAccepts = verdicts.filter(([first]) => first).length / verdicts.length
  const secondAccepts = verdicts.filter(([, second]) => second).length / verdicts.length
  const byChance = firstAccepts * secondAccepts + (1 - firstAccepts) * (1 - secondAccepts)
  return { agreement, kappa: byChance === 1 ? null : (agreement.value - byChance) / (1 - byChance) }
}
