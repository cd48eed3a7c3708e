import type { Adapter, Awaitable, Call, Store } from '../adapter/types.ts'
import { pollUntil } from '../adapter/wait.ts'
import { toCallError } from '../calls/failure.ts'
import { createLimiter } from '../calls/limiter.ts'
import { isThenable, withDeadline, withRetries } from '../calls/retry.ts'
import type { Stop } from '../calls/stop.ts'
import type { Settings } from '../config/schema.ts'
import { CallError, codeOf } from '../support/errors.ts'
import type { Log } from '../support/log.ts'

type Work<Value> = (call: Call) => Awaitable<Value>

export interface Timed<Value> {
  value: Value
  /** Of the attempt that succeeded, without any queueing. */
  durationMs: number
}

/** Calls to an adapter, within its limit and deadlines. They reject with a `CallError`. */
export interface Backend {
  adapter: Adapter
  /** Tried once, since a write may have landed. */
  write<Value>(method: string, work: Work<Value>): Promise<Timed<Value>>
  read<Value>(method: string, work: Work<Value>): Promise<Timed<Value>>
  /** As `read`, but it also runs after a stop. */
  tidy<Value>(method: string, work: Work<Value>): Promise<Timed<Value>>
  waitUntilReady(store: Store): Promise<void>
}

export function createBackend(adapter: Adapter, settings: Settings, stop: Stop, log: Log): Backend {
  const limiter = createLimiter(
    settings.adapterConcurrency ?? adapter.traits?.concurrency ?? settings.concurrency,
  )
  let everReached = false

  async function attempt<Value>(
    method: string,
    work: Work<Value>,
    retries: number,
  ): Promise<Timed<Value>> {
    const timed = (deadline: Call): Awaitable<Timed<Value>> => {
      const startMs = performance.now()
      const end = (value: Value): Timed<Value> => ({
        value,
        durationMs: Math.round((performance.now() - startMs) * 100) / 100,
      })
      const result = work(callOf(deadline, retries, limiter.backOff))
      // Awaiting a plain value would charge this call with the work of others.
      return isThenable(result) ? Promise.resolve(result).then(end) : end(result)
    }
    try {
      const cure = 'Raise MEMTRIAL_ADAPTER_TIMEOUT_MS for a slow backend.'
      const result = await withDeadline(timed, settings.adapterTimeoutMs, cure)
      everReached ||= method !== 'open'
      log.debug(`${adapter.name} ${method}: ${result.durationMs} ms`)
      return result
    } catch (error) {
      const { kind, message, status, retryAfterMs } = toCallError(error)
      if (kind === 'rate-limit') limiter.backOff()
      const failure = new CallError(
        kind,
        `The adapter ${adapter.name} failed in ${method}: ${message}`,
        { status, retryAfterMs, cause: error },
      )
      log.debug(failure.message)
      throw failure
    }
  }

  function limited<Value>(
    method: string,
    work: Work<Value>,
    isWrite: boolean,
  ): Promise<Timed<Value>> {
    const start = (): Promise<Timed<Value>> => {
      stop.check()
      // The core repeats a read as a whole; within a write only the HTTP client knows what is safe.
      return attempt(method, work, isWrite ? settings.retries : 0)
    }
    // Writes go first: the sooner a store is ready, the fewer model slots stand idle.
    return limiter.run(start, isWrite)
  }

  const read: Backend['read'] = (method, work) =>
    withRetries(() => limited(method, work, false), {
      retries: settings.retries,
      signal: stop.signal,
    })

  async function waitUntilReady(store: Store): Promise<void> {
    if (!store.ready) return
    const endMs = performance.now() + settings.readyTimeoutMs
    const isReady = async (): Promise<boolean> => {
      if ((await read('ready', (call) => store.ready?.(call))).value) return true
      if (performance.now() < endMs) return false
      throw new CallError(
        'permanent',
        `The adapter ${adapter.name} was not ready within ${settings.readyTimeoutMs} ms. Raise MEMTRIAL_READY_TIMEOUT_MS.`,
      )
    }
    await pollUntil(isReady, { signal: stop.signal, pollMs: settings.readyPollMs })
  }

  return {
    adapter,
    write: (method, work) =>
      limited(method, work, true).catch((error: CallError) => {
        const isAbsent = !everReached && /^(?:ECONNREFUSED|ENOTFOUND)$/.test(codeOf(error) ?? '')
        throw isAbsent ? new CallError('fatal', error.message, { cause: error }) : error
      }),
    read,
    tidy: (method, work) =>
      withRetries(() => limiter.run(() => attempt(method, work, 0), true), {
        retries: settings.retries,
        signal: stop.signal,
      }),
    waitUntilReady,
  }
}

/** A plain object to the adapter, which may copy or change it. */
function callOf(deadline: Call, retries: number, onRateLimit: () => void): Call {
  let replaced: AbortSignal | undefined
  return {
    get signal() {
      return replaced ?? deadline.signal
    },
    set signal(signal) {
      replaced = signal
    },
    retries,
    onRateLimit,
  }
}
