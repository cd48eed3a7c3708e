import { setMaxListeners } from 'node:events'
import { CallError, messageOf, withoutIds } from '../support/errors.ts'
import { isAboutInput, toCallError } from './failure.ts'

/** Ends a run without losing work: no new call starts, and those in flight finish. */
export interface Stop {
  /** Aborted on a stop. It ends waits, never calls. */
  signal: AbortSignal
  /** The first reason given, with its cure. */
  readonly reason: string | undefined
  request(reason: string): void
  /** Throws once a stop has been requested. */
  check(): void
  /** Whether an error is only the stop itself, or a wait that it ended. */
  wasCauseOf(error: unknown): boolean
}

export function createStop(): Stop {
  const controller = new AbortController()
  const { signal } = controller
  setMaxListeners(0, signal)
  const wasCauseOf = (error: unknown): boolean =>
    error instanceof Error && (error === signal.reason || wasCauseOf(error.cause))
  return {
    signal,
    wasCauseOf,
    get reason() {
      return signal.aborted ? (signal.reason as CallError).message : undefined
    },
    request: (reason) => controller.abort(new CallError('fatal', reason)),
    check: () => signal.throwIfAborted(),
  }
}

export const TELLING_FAILURES = 10
// One failure may quote each call's own query, or the credit that it would have needed.
const ABOUT_THE_CALL = /\d+|["'].*["']|\?\S+/g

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
      const way = withoutIds(failure.message).replace(ABOUT_THE_CALL, '')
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

/** Notices a backend that has stopped answering, where each further call would cost its deadlines. */
export interface HangWatch {
  /** Call at a call's first attempt. Gives the function to call at each of its deadlines. */
  begin(method: string, backend: string): () => void
  answered(method: string): void
}

export function createHangWatch(stop: Stop): HangWatch {
  /** By method, the calls that have passed a deadline since one was answered. */
  const late = new Map<string, Set<unknown>>()
  return {
    begin(method, backend) {
      // Calls that stall together may be one hiccup. It takes a later one to show a hang.
      const isLater = late.has(method)
      return function onDeadline() {
        const calls = (late.get(method) ?? new Set()).add(onDeadline)
        late.set(method, calls)
        if (!isLater || calls.size < TELLING_FAILURES) return
        stop.request(
          `The adapter ${backend} has stopped answering: ${calls.size} calls of ${method} in a row got no reply. ` +
            'Check the backend, or raise MEMTRIAL_ADAPTER_TIMEOUT_MS, and run the same command again.',
        )
      }
    },
    answered: (method) => void late.delete(method),
  }
}
