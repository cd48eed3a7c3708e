import { isThenable, withDeadline } from '../../calls/retry.ts'
import type { Throttle } from '../../calls/throttle.ts'
import type { Awaitable, Call } from '../../contract/adapter.ts'

export type Work<Value> = (call: Call) => Awaitable<Value>

export interface Timed<Value> {
  value: Value
  /** Of the attempt that succeeded, without any queueing or waiting for a rate limit. */
  durationMs: number
}

export interface CallOptions {
  timeoutMs: number
  retries: number
  /** For the single requests that the method makes. */
  throttle: Throttle
  onDeadline(): void
}

/** Calls an adapter's method once. Time spent on a rate limit is neither latency nor lateness. */
export function callAdapter<Value>(work: Work<Value>, options: CallOptions): Promise<Timed<Value>> {
  const waits = createWaitClock()
  const throttle: Call['throttle'] = (request, mayResend) => {
    const send = () => waits.outside(request)
    return waits.during(() => options.throttle.send(send, { mayResend }))
  }

  function timed({ signal }: Pick<Call, 'signal'>): Awaitable<Timed<Value>> {
    const startMs = performance.now()
    const end = (value: Value): Timed<Value> => ({
      value,
      durationMs: Math.round((performance.now() - startMs - waits.totalMs()) * 100) / 100,
    })
    const result = work({ signal, retries: options.retries, throttle })
    // Awaiting a plain value would charge this call with the work of others.
    return isThenable(result) ? Promise.resolve(result).then(end) : end(result)
  }

  const advice = 'Raise MEMTRIAL_ADAPTER_TIMEOUT_MS for a slow backend.'
  return withDeadline(timed, options.timeoutMs, advice, {
    excusedMs: waits.totalMs,
    onExpiry: options.onDeadline,
  })
}

/** Measures the time in which at least one request is waiting. */
function createWaitClock() {
  let waiting = 0
  let sinceMs = 0
  let earlierMs = 0
  const totalMs = (): number => earlierMs + (waiting > 0 ? performance.now() - sinceMs : 0)

  function count(change: number): void {
    earlierMs = totalMs()
    sinceMs = performance.now()
    waiting += change
  }

  const counted =
    (change: number) =>
    async <T>(work: () => Promise<T>): Promise<T> => {
      count(change)
      try {
        return await work()
      } finally {
        count(-change)
      }
    }

  return { totalMs, during: counted(1), outside: counted(-1) }
}
