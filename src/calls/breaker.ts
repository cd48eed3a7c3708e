import { type CallError, messageOf } from '../support/errors.ts'
import { withoutIds } from '../support/same-error.ts'
import { isAboutInput, toCallError } from './failure.ts'
import type { Stop } from './stop.ts'

export const TELLING_FAILURES = 10

export interface BreakerOptions {
  stop: Stop
  /** Whether such a call has worked in an earlier attempt at the run. Asked at most once. */
  hasWorked(): boolean
  /** Which failures count. Those that are about one input never do. */
  counts(failure: CallError): boolean
}

/** Watches one call, with all its retries. */
export type Breaker = <T>(call: () => Promise<T>) => Promise<T>

/**
 * Stops a run whose first calls all fail in the same way. They count in the order of starting,
 * because a refusal comes back sooner than a reply.
 */
export function createBreaker({ stop, hasWorked, counts }: BreakerOptions): Breaker {
  const started: { hasFailed: boolean; failure?: CallError }[] = []
  const tally = new Map<string, number>()
  let isArmed = true

  function countFailures(): void {
    while (isArmed && started[0]?.hasFailed) {
      const failure = started.shift()?.failure
      if (!failure || isAboutInput(failure) || !counts(failure)) continue
      const way = withoutIds(failure.message)
      tally.set(way, (tally.get(way) ?? 0) + 1)
      if (tally.get(way) !== TELLING_FAILURES) continue
      isArmed = false
      if (hasWorked()) return
      stop.request(
        `The first ${TELLING_FAILURES} calls failed in the same way, and none has worked. ${messageOf(failure)}`,
      )
    }
  }

  async function watch<T>(call: () => Promise<T>): Promise<T> {
    const outcome: (typeof started)[number] = { hasFailed: false }
    started.push(outcome)
    try {
      const result = await call()
      isArmed = false
      return result
    } catch (error) {
      Object.assign(outcome, { hasFailed: true, failure: toCallError(error) })
      countFailures()
      throw error
    }
  }

  return (call) => (isArmed ? watch(call) : call())
}
