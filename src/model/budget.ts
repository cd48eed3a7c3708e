import { setTimeout as sleep } from 'node:timers/promises'
import type { Stop } from '../calls/stop.ts'
import type { Settings } from '../config/schema.ts'
import { describeCautiousPrice } from './prices.ts'

// Threads can add only whole numbers to shared memory.
const UNITS_PER_USD = 1e12
const SPENT = 0
const RESERVED = 1
const POLL_MS = 5
// A thread that an adapter blocks cannot end its calls, and the adapter may be waiting for this one.
// After this long, those calls count as if they had cost the most.
const MAX_WAIT_FOR_THREADS_MS = 10_000

/** What a call will probably cost, and the most that it can. */
export interface Quote {
  likelyUsd: number
  mostUsd: number
}

/** A command's spend, kept where it outlives a killed process. */
export interface Spending {
  spentUsd(): number
  addSpentUsd(usd: number): void
  /** That of another thread's budget, to share it. */
  tally?: BigInt64Array
}

export interface Budget {
  readonly spentUsd: number
  /** What is spent and what is reserved, in memory that threads share. */
  readonly tally: BigInt64Array
  readonly spending?: Spending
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
  const tally = spending?.tally ?? new BigInt64Array(new SharedArrayBuffer(16))
  const unpriced = new Set<string>()
  let callsInFlight = 0

  /** Gives the sum as it was before. */
  const add = (sum: number, usd = 0): number =>
    Number(Atomics.add(tally, sum, BigInt(Math.trunc(usd * UNITS_PER_USD)))) / UNITS_PER_USD
  if (!spending?.tally) add(SPENT, spending?.spentUsd())

  /** Near the limit calls go one at a time, so that only the last one can pass it. */
  async function takeTurn(quote: () => Quote): Promise<Quote & { blockedUsd: number }> {
    for (let sinceMs = performance.now(); ; await sleep(POLL_MS)) {
      const { likelyUsd, mostUsd } = quote()
      const reservedUsd = add(RESERVED, mostUsd)
      const fits =
        reservedUsd === 0 || mostUsd === 0 || add(SPENT) + reservedUsd + mostUsd <= limitUsd
      if (callsInFlight > 0 || !spending?.tally) sinceMs = performance.now()
      if (fits || performance.now() - sinceMs > MAX_WAIT_FOR_THREADS_MS) {
        callsInFlight++
        return { likelyUsd, mostUsd, blockedUsd: fits ? 0 : reservedUsd }
      }
      add(RESERVED, -mostUsd)
    }
  }

  async function reserve(quote: () => Quote): Promise<(costUsd: number) => void> {
    const { likelyUsd, mostUsd, blockedUsd } = await takeTurn(quote)
    function release(): void {
      add(RESERVED, -mostUsd)
      callsInFlight--
    }
    if (likelyUsd > 0 && add(SPENT) + blockedUsd + likelyUsd > limitUsd) {
      const advice = unpriced.size > 0 ? ` ${describeCautiousPrice([...unpriced], prices)}` : ''
      stop.request(`The budget of $${limitUsd} is spent. Raise MEMTRIAL_BUDGET.${advice}`)
    }
    if (stop.reason) release()
    stop.check()
    // Booked ahead, since a call is billed even if this process dies while it is in flight.
    if (likelyUsd > 0) spending?.addSpentUsd(likelyUsd)
    return (costUsd) => {
      add(SPENT, costUsd)
      release()
      if (costUsd !== likelyUsd) spending?.addSpentUsd(costUsd - likelyUsd)
    }
  }

  return {
    get spentUsd() {
      return add(SPENT)
    },
    tally,
    spending,
    unpriced,
    fits: (usd) => usd === 0 || add(SPENT) + add(RESERVED) + usd <= limitUsd,
    reserve,
  }
}
