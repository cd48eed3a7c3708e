import type { Stop } from '../calls/stop.ts'
import type { Settings } from '../config/schema.ts'
import { describeCautiousPrice } from './prices.ts'

/** What a call will probably cost, and the most that it can. */
export interface Quote {
  likelyUsd: number
  mostUsd: number
}

/** A command's spend, kept where it outlives a killed process. */
export interface Spending {
  spentUsd(): number
  addSpentUsd(usd: number): void
}

export interface Budget {
  readonly spentUsd: number
  /** The models that count at the cautious price. A stop names them. */
  readonly unpriced: Set<string>
  fits(usd: number): boolean
  /** Sets aside the most that a call can cost, or stops the run. The result takes what it cost. */
  reserve(quote: () => Quote): Promise<(costUsd: number) => void>
}

export function createBudget(
  { budget: limitUsd, prices }: Pick<Settings, 'budget' | 'prices'>,
  stop: Stop,
  spending?: Spending,
): Budget {
  const reservations = new Map<Promise<void>, number>()
  const unpriced = new Set<string>()
  let spentUsd = spending?.spentUsd() ?? 0

  const fits = (usd: number): boolean =>
    usd === 0 ||
    [...reservations.values()].reduce((sum, each) => sum + each, spentUsd + usd) <= limitUsd

  function stopRun(): void {
    const advice = unpriced.size > 0 ? ` ${describeCautiousPrice([...unpriced], prices)}` : ''
    stop.request(`The budget of $${limitUsd} is spent. Raise MEMTRIAL_BUDGET.${advice}`)
  }

  function record(usd: number): void {
    if (usd !== 0) spending?.addSpentUsd(usd)
  }

  return {
    get spentUsd() {
      return spentUsd
    },
    unpriced,
    fits,
    async reserve(quote) {
      // Near the limit calls go one at a time, so that only the last one can pass it.
      while (reservations.size > 0 && !fits(quote().mostUsd))
        await Promise.race(reservations.keys())
      const { likelyUsd, mostUsd } = quote()
      if (!fits(likelyUsd)) stopRun()
      stop.check()
      let release = (): void => {}
      const settled = new Promise<void>((resolve) => {
        release = resolve
      })
      if (mostUsd > 0) reservations.set(settled, mostUsd)
      // Booked ahead, since a call is billed even if this process dies while it is in flight.
      record(likelyUsd)
      return (costUsd) => {
        spentUsd += costUsd
        reservations.delete(settled)
        release()
        record(costUsd - likelyUsd)
      }
    },
  }
}
