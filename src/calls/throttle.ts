import { setTimeout as sleep } from 'node:timers/promises'
import { CallError } from '../support/errors.ts'
import { isAboutInput, isRefusal, toCallError } from './failure.ts'
import { createLimiter, type Limiter } from './limiter.ts'

const FIRST_PAUSE_MS = 250
const MAX_GUESSED_PAUSE_MS = 20_000
/** A server that keeps saying "Retry-After: 0" still gets a growing pause, up to this. */
const MAX_ADDED_PAUSE_MS = 1000
const DEFAULT_CURE = 'Run the same command later, or raise MEMTRIAL_RATE_LIMIT_WAIT_MS.'

export interface ThrottleOptions {
  concurrency: number
  /** How long the server may refuse every call before the failure is fatal. */
  maxWaitMs: number
  /** Ends waits, never calls. */
  signal?: AbortSignal
  /** What to do about a limit that outlasts `maxWaitMs`. */
  cure?: string
  /** A limit that this server shares with others. */
  shared?: Limiter
  onPause?(waitMs: number): void
}

export interface SendOptions {
  urgent?: boolean
  /** False where the work may have partly happened: the refusal pauses the others, and is thrown. */
  mayResend?(refusal: CallError): boolean
}

/** The pace of the calls to one server. */
export interface Throttle {
  /** Sends when the server allows, and again after each refusal. */
  send<T>(attempt: () => Promise<T>, options?: SendOptions): Promise<T>
  /** Keeps to the limit on calls in flight, but to no pause: for work that sends nothing. */
  inTurn<T>(work: () => Promise<T>): Promise<T>
}

export function createThrottle(options: ThrottleOptions): Throttle {
  const { maxWaitMs, signal, shared, onPause } = options
  const limiter = createLimiter(options.concurrency)
  let resumeAtMs = 0
  /** The refusals since the server last took a call. */
  let refusals: { sinceMs: number; pauses: number } | undefined
  let givenUp: CallError | undefined

  async function waitOutPause(): Promise<void> {
    while (!givenUp && performance.now() < resumeAtMs) {
      const waitMs = Math.min(resumeAtMs - performance.now(), MAX_ADDED_PAUSE_MS)
      await sleep(waitMs, undefined, { signal }).catch(() => signal?.throwIfAborted())
    }
    if (givenUp) throw givenUp
  }

  function pause(waitMs: number): void {
    resumeAtMs = Math.max(resumeAtMs, performance.now() + waitMs)
    onPause?.(waitMs)
  }

  function onRefusal(failure: CallError): void {
    const nowMs = performance.now()
    limiter.backOff()
    refusals ??= { sinceMs: nowMs, pauses: 0 }
    // The calls of one burst all meet the same limit, and share one pause.
    if (nowMs >= resumeAtMs) refusals.pauses++
    const waitMs = pauseMs(failure, refusals.pauses)
    if (nowMs + waitMs - refusals.sinceMs > maxWaitMs) givenUp ??= tooLong(failure, options)
    if (givenUp) throw givenUp
    pause(waitMs)
  }

  async function observed<T>(attempt: () => Promise<T>): Promise<T> {
    if (givenUp || performance.now() < resumeAtMs) await waitOutPause()
    try {
      const result = await attempt()
      refusals = undefined
      return result
    } catch (error) {
      const failure = toCallError(error)
      const { kind, retryAfterMs } = failure
      if (isWaitedOut(failure)) onRefusal(failure)
      else if (kind === 'transient' && retryAfterMs) pause(Math.min(retryAfterMs, maxWaitMs))
      throw error
    }
  }

  return {
    async send(attempt, { urgent, mayResend = () => true } = {}) {
      async function work() {
        if (!shared) return observed(attempt)
        // A paused server leaves the shared slots to the others.
        await waitOutPause()
        return shared.run(() => observed(attempt), urgent)
      }
      for (;;) {
        try {
          return await limiter.run(work, urgent)
        } catch (error) {
          const failure = toCallError(error)
          if (!isWaitedOut(failure) || !mayResend(failure)) throw error
        }
      }
    },
    inTurn: (work) => limiter.run(work, true),
  }
}

/** A request that is too large for a quota may never fit, and says nothing about the others. */
export function isWaitedOut(failure: CallError): boolean {
  return isRefusal(failure) && !isAboutInput(failure)
}

function pauseMs({ retryAfterMs }: CallError, pauses: number): number {
  const guessMs = FIRST_PAUSE_MS * 2 ** (pauses - 1)
  if (retryAfterMs === undefined) return Math.min(guessMs, MAX_GUESSED_PAUSE_MS)
  return Math.max(retryAfterMs, Math.min(guessMs - FIRST_PAUSE_MS, MAX_ADDED_PAUSE_MS))
}

function tooLong(
  failure: CallError,
  { maxWaitMs, cure = DEFAULT_CURE }: ThrottleOptions,
): CallError {
  const { message, status, retryAfterMs = 0 } = failure
  const cause =
    retryAfterMs > maxWaitMs
      ? `The server asks for a pause of ${Math.ceil(retryAfterMs / 1000)} s.`
      : `The rate limit does not lift within ${Math.ceil(maxWaitMs / 1000)} s.`
  return new CallError('fatal', `${message.replace(/[.\s]*$/, '.')} ${cause} ${cure}`, {
    status,
    cause: failure,
  })
}
