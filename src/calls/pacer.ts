import { setTimeout as sleep } from 'node:timers/promises'

/** Doubles to just over a second, which is a common limit. */
const FIRST_GAP_MS = 275
const MAX_GAP_MS = 70_400
const CALLS_BEFORE_SPEEDING_UP = 300

/** Spaces out calls that cannot simply be sent again, so that they stop meeting a rate limit. */
export interface Pacer {
  /** Resolves at this call's turn. */
  turn(): Promise<void>
  accepted(): void
  refused(): void
}

export function createPacer(signal: AbortSignal): Pacer {
  let gapMs = 0
  let lastMs = -Infinity
  let acceptedInARow = 0
  let hasMetLimit = false

  return {
    async turn() {
      while (performance.now() < lastMs + gapMs) {
        const waitMs = lastMs + gapMs - performance.now()
        await sleep(waitMs, undefined, { signal }).catch(() => signal.throwIfAborted())
      }
      lastMs = performance.now()
    },
    accepted() {
      if (++acceptedInARow % CALLS_BEFORE_SPEEDING_UP > 0) return
      gapMs = gapMs > FIRST_GAP_MS ? gapMs / 2 : 0
      hasMetLimit = gapMs > 0
    },
    refused() {
      // Refusals in a row are one event, and a single event may be chance.
      if (acceptedInARow === 0) return
      if (hasMetLimit) gapMs = Math.min(Math.max(2 * gapMs, FIRST_GAP_MS), MAX_GAP_MS)
      hasMetLimit = true
      acceptedInARow = 0
    },
  }
}
