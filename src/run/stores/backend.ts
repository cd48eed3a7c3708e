import { pollUntil } from '../../adapter/wait.ts'
import { toCallError } from '../../calls/failure.ts'
import { createPacer } from '../../calls/pacer.ts'
import { withRetries } from '../../calls/retry.ts'
import type { Stop } from '../../calls/stop.ts'
import { createHangWatch } from '../../calls/stop.ts'
import { createThrottle, isWaitedOut } from '../../calls/throttle.ts'
import type { Settings } from '../../config/schema.ts'
import type { Adapter, Session, Store } from '../../contract/adapter.ts'
import type { Watched } from '../../model/proxy/activities.ts'
import type { BackendProxy } from '../../model/proxy/proxy.ts'
import { CallError, codeOf, messageOf } from '../../support/errors.ts'
import type { Log } from '../../support/log.ts'
import { estimateTokens } from '../../text/tokens.ts'
import { callAdapter, type Timed, type Work } from './adapter-call.ts'

/** Calls to an adapter, within its limits and deadlines. They reject with a `CallError`. */
export interface Backend {
  adapter: Adapter
  /** Tried once, since a write may have landed. */
  write<Value>(method: string, work: Work<Value>): Promise<Timed<Value>>
  read<Value>(method: string, work: Work<Value>): Promise<Timed<Value>>
  /** As `read`, but it also runs after a stop. */
  tidy<Value>(method: string, work: Work<Value>): Promise<Timed<Value>>
  /** As `read`, for a question. It has no duration if the gateway replayed part of it. */
  ask<Value>(
    method: 'search' | 'answer',
    question: string,
    work: Work<Value>,
  ): Promise<{ value: Value; durationMs?: number }>
  /** For the calls that store these sessions. It rejects if they hid the failure of a model. */
  ingesting<Value>(sessions: Session[], calls: () => Promise<Value>): Promise<Watched<Value>>
  waitUntilReady(store: Store): Promise<void>
  /** Lets go of a store or of the adapter, at once. A failure is only logged. */
  close(closable: Pick<Store | Adapter, 'close'>): Promise<void>
}

export function createBackend(
  adapter: Adapter,
  settings: Settings,
  stop: Stop,
  log: Log,
  proxy?: BackendProxy,
): Backend {
  const retrying = { retries: settings.retries, signal: stop.signal }
  const limits = {
    maxWaitMs: settings.rateLimitWaitMs,
    signal: stop.signal,
    onPause: () => log.once(`${adapter.name} limits the rate of calls, so the run slows down.`),
  }
  const concurrency =
    settings.adapterConcurrency ?? adapter.traits?.concurrency ?? settings.concurrency
  // A refusal shows either in a single request of the shared HTTP client, or as a method's error.
  const requests = createThrottle({ ...limits, concurrency: Infinity })
  const calls = createThrottle({ ...limits, concurrency })
  const writes = createPacer(stop.signal)
  const hangs = createHangWatch(stop)
  let everReached = false

  async function attempt<Value>(
    method: string,
    work: Work<Value>,
    { retries = 0, onDeadline = () => {} } = {},
  ): Promise<Timed<Value>> {
    try {
      const timeoutMs = settings.adapterTimeoutMs
      const result = await callAdapter(work, { timeoutMs, retries, throttle: requests, onDeadline })
      everReached ||= method !== 'open'
      hangs.answered(method)
      log.debug(`${adapter.name} ${method}: ${result.durationMs} ms`)
      return result
    } catch (error) {
      const { kind, message, status, retryAfterMs } = toCallError(error)
      const failure = new CallError(
        kind,
        `The adapter ${adapter.name} failed in ${method}: ${message}`,
        { status, retryAfterMs, cause: error },
      )
      log.debug(failure.message)
      throw failure
    }
  }

  /** The attempts at one call that a stop prevents. */
  function attemptsAt<Value>(
    method: string,
    work: Work<Value>,
    retries: number,
  ): () => Promise<Timed<Value>> {
    let onDeadline: (() => void) | undefined
    return () => {
      stop.check()
      onDeadline ??= hangs.begin(method, adapter.name)
      return attempt(method, work, { retries, onDeadline })
    }
  }

  const read: Backend['read'] = (method, work) => {
    // The core repeats a read as a whole; within a write only the HTTP client knows what is safe.
    const next = attemptsAt(method, work, 0)
    return withRetries(() => calls.send(next), retrying)
  }

  async function write<Value>(method: string, work: Work<Value>): Promise<Timed<Value>> {
    const next = attemptsAt(method, work, settings.retries)
    const pacer = method === 'add' ? writes : undefined
    const paced = pacer ? () => pacer.turn().then(next) : next
    try {
      // Writes go first: the sooner a store is ready, the fewer model slots stand idle.
      const result = await calls.send(paced, { urgent: true, mayResend: () => false })
      pacer?.accepted()
      return result
    } catch (error) {
      const failure = toCallError(error)
      if (isWaitedOut(failure)) pacer?.refused()
      const isAbsent = !everReached && /^(?:ECONNREFUSED|ENOTFOUND)$/.test(codeOf(error) ?? '')
      throw isAbsent ? new CallError('fatal', failure.message, { cause: error }) : error
    }
  }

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

  const during: BackendProxy['during'] =
    proxy?.during ?? (async (_, run) => ({ value: await run(), isReplayed: false }))

  return {
    adapter,
    async ask(stage, question, work) {
      const { value, isReplayed } = await during({ stage, texts: () => [question] }, () =>
        read(stage, work),
      )
      return isReplayed ? { value: value.value } : value
    },
    ingesting(sessions, run) {
      const turns = sessions.flatMap((session) => session.turns)
      if (turns.length > 0)
        proxy?.countHistory(estimateTokens(turns.map(({ text }) => text).join('\n')))
      const longestOf = (session: Session): string =>
        session.turns.reduce(
          (longest, { text }) => (text.length > longest.length ? text : longest),
          '',
        )
      return during({ stage: 'ingest', texts: () => sessions.map(longestOf) }, run)
    },
    write,
    read,
    tidy: (method, work) =>
      withRetries(() => calls.send(() => attempt(method, work), { urgent: true }), retrying),
    waitUntilReady,
    async close(closable) {
      if (!closable.close) return
      const closing = () => attempt('close', (call) => closable.close?.(call))
      await calls.inTurn(closing).catch((error) => log.once(messageOf(error)))
    },
  }
}
