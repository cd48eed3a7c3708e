import { setTimeout as sleep } from 'node:timers/promises'
import pRetry from 'p-retry'
import { CallError } from '../support/errors.ts'
import { toCallError } from './failure.ts'

const FIRST_WAIT_MS = 250
const MIN_EXTENSION_MS = 50
const MAX_BACKOFF_MS = 20_000
const MAX_RETRY_AFTER_MS = 120_000

// p-retry would add these to a copy of the options, which takes longer than a local search.
const P_RETRY_DEFAULTS = {
  factor: 2,
  maxTimeout: Infinity,
  maxRetryTime: Infinity,
  randomize: false,
  onFailedAttempt: () => {},
  shouldConsumeRetry: () => true,
}

export interface RetryPolicy {
  retries: number
  /** Ends a wait between attempts. */
  signal?: AbortSignal
  /** By default, transient failures and rate limits. */
  shouldRetry?(error: CallError): boolean
}

export function isRetryable(error: CallError): boolean {
  return error.kind === 'transient' || error.kind === 'rate-limit'
}

/** Rejects with a `CallError` once the retries are spent. */
export function withRetries<T>(attempt: () => Promise<T>, policy: RetryPolicy): Promise<T> {
  const { retries, signal, shouldRetry = isRetryable } = policy
  const classified = (): Promise<T> =>
    attempt().catch((error: unknown) => Promise.reject(toCallError(error)))
  return pRetry(classified, {
    retries,
    // p-retry knows nothing of Retry-After, so the waiting is done here.
    minTimeout: 0,
    ...P_RETRY_DEFAULTS,
    async shouldRetry({ error, attemptNumber }) {
      const failure = toCallError(error)
      if (!shouldRetry(failure)) return false
      await sleep(waitMs(failure, attemptNumber), undefined, { signal }).catch(() => {
        throw new CallError(failure.kind, failure.message, { ...failure, cause: signal?.reason })
      })
      return true
    },
  })
}

function waitMs({ retryAfterMs, kind }: CallError, attemptNumber: number): number {
  if (retryAfterMs !== undefined) {
    return Math.min(retryAfterMs, MAX_RETRY_AFTER_MS) * (1 + Math.random() / 4)
  }
  // Quotas refill by the minute, so a rate limit needs longer waits than a blip.
  const firstMs = kind === 'rate-limit' ? FIRST_WAIT_MS * 4 : FIRST_WAIT_MS
  return Math.min(firstMs * 2 ** (attemptNumber - 1), MAX_BACKOFF_MS) * (0.5 + Math.random())
}

export interface DeadlineOptions {
  /** The time so far that does not count, such as that spent on a rate limit. */
  excusedMs?(): number
  onExpiry?(): void
}

/** Fails the work at the deadline, also when it ignores its signal. */
export async function withDeadline<T>(
  work: (call: { signal: AbortSignal }) => T | Promise<T>,
  timeoutMs: number,
  cure: string,
  { excusedMs = () => 0, onExpiry }: DeadlineOptions = {},
): Promise<T> {
  const controller = new AbortController()
  const result = work({ signal: controller.signal })
  if (!isThenable(result)) return result
  let timer: NodeJS.Timeout | undefined
  const expiry = new Promise<never>((_, reject) => {
    let grantedMs = 0
    timer = setTimeout(function expire() {
      const owedMs = excusedMs() - grantedMs
      if (owedMs >= 1) {
        grantedMs += owedMs
        timer = setTimeout(expire, Math.max(owedMs, MIN_EXTENSION_MS))
        return
      }
      const error = new CallError('transient', `no reply within ${timeoutMs} ms. ${cure}`)
      reject(error)
      controller.abort(error)
      onExpiry?.()
    }, timeoutMs)
  })
  return Promise.race([expiry, result]).finally(() => clearTimeout(timer))
}

export function isThenable<Value>(value: Value | Promise<Value>): value is Promise<Value> {
  return typeof (value as Promise<Value> | undefined)?.then === 'function'
}
