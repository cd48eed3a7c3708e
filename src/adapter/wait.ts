import { setTimeout as sleep } from 'node:timers/promises'
import type { Awaitable, Call, ScopeState } from '../contract/adapter.ts'
import { CallError } from '../support/errors.ts'

const FIRST_POLL_MS = 25

/** Asks until the check holds, quickly at first. The signal is the deadline. */
export async function pollUntil(
  check: () => Awaitable<boolean>,
  { signal, pollMs = 1000 }: { signal: AbortSignal; pollMs?: number },
): Promise<void> {
  for (let waitMs = FIRST_POLL_MS; !(await check()); waitMs *= 2) {
    await sleep(Math.min(waitMs, pollMs), undefined, { signal })
  }
}

export type JobStatus = 'pending' | 'done' | { failed: string }

export interface Jobs {
  track(jobId: string): void
  /** For a store's `ready`: true once every tracked job is done. A failed job is an error. */
  ready(call: Call): Promise<boolean>
}

/** Follows a backend's background jobs. Their ids are saved with the scope. */
export function trackJobs(
  state: ScopeState,
  statusOf: (jobId: string, call: Call) => Promise<JobStatus>,
): Jobs {
  const pending = (): string[] => state.get<string[]>('pendingJobs') ?? []
  return {
    track: (jobId) => state.set('pendingJobs', [...pending(), jobId]),
    async ready(call) {
      for (const jobId of pending()) {
        const status = await statusOf(jobId, call)
        if (status === 'pending') return false
        if (status !== 'done') {
          throw new CallError('permanent', `background job ${jobId} failed: ${status.failed}`)
        }
        state.set(
          'pendingJobs',
          pending().filter((id) => id !== jobId),
        )
      }
      return true
    },
  }
}

export interface Stability {
  /** Call after each write, so that the quiet time starts again. */
  reset(): void
  ready(call: Call): Promise<boolean>
}

export interface QuietTimes {
  /** How long the reading must stand still, once it has moved since the last write. */
  stableMs: number
  /** How long to wait for it to move at all: a write may yield nothing. Default: 4 × `stableMs`. */
  settleMs?: number
  /** The same for a count of 0. Default: `settleMs`. */
  emptyMs?: number
}

/**
 * For backends with no completion signal. `read` gives a count, or any text that changes as the
 * backend works. Ready once it has moved since the last write and then stood still, or has not
 * moved for the whole settling time. This is a heuristic; declare it with `readiness: 'stable'`.
 */
export function untilStable(
  read: (call: Call) => Promise<number | string>,
  { stableMs, settleMs = stableMs * 4, emptyMs = settleMs }: QuietTimes,
): Stability {
  let last: { reading: number | string; sinceMs: number; quietMs: number } | undefined
  return {
    reset() {
      last = undefined
    },
    async ready(call) {
      const reading = await read(call)
      if (last?.reading !== reading) {
        // The first reading after a write may show only what earlier writes left.
        const quietMs = last ? stableMs : settleMs
        last = { reading, sinceMs: performance.now(), quietMs: reading === 0 ? emptyMs : quietMs }
      }
      return performance.now() - last.sinceMs >= last.quietMs
    },
  }
}
