import { isAboutInput, toCallError } from '../calls/failure.ts'
import { isRetryable, withDeadline, withRetries } from '../calls/retry.ts'
import type { Endpoint } from '../config/endpoints.ts'
import { CallError, codeOf } from '../support/errors.ts'
import { redactData } from '../support/redact.ts'
import type { Chat } from './chat.ts'
import { createMeter } from './meter.ts'
import type { Bill, Reply } from './reply.ts'
import type { Body } from './request.ts'
import type { ModelContext } from './services.ts'

const OPTIONAL = { retries: 2, timeoutMs: 60_000 }

/** Gets each attempt that may have been billed and gave no reply. */
export type OnLoss = (bill: Bill) => void

/** Makes paid calls to one model, within the budget and the limits. */
export interface Caller {
  /** How messages name the model. */
  name: string
  costOf(bill: Bill): number | null
  /** Gives the reply and its duration, or rejects with a `CallError` once the retries are spent. */
  call(body: Body, onLoss?: OnLoss): Promise<[Reply, number]>
  /** For a call that the run can do without: its failure stops nothing, and is seldom retried. */
  tryCall(body: Body): Promise<Reply>
}

export function createCaller(endpoint: Endpoint, context: ModelContext): Caller {
  const { settings, budget, stop, log } = context
  const name = `The ${endpoint.role} model (${endpoint.model})`
  const meter = createMeter(endpoint, settings.prices, budget)
  const throttle = context.throttleFor(endpoint.baseUrl)
  let chat: Promise<Chat> | undefined
  let everReached = false
  let isWorthTrying = true

  async function attempt(body: Body, timeoutMs: number, onLoss?: OnLoss): Promise<[Reply, number]> {
    // A run that calls nothing never loads the SDK.
    chat ??= import('./chat.ts').then(({ createChat }) => createChat(endpoint))
    const send = await chat
    const tab = await meter.open(body)
    const startMs = performance.now()
    const cure = 'Raise MEMTRIAL_TIMEOUT_MS for a slow model.'
    const reply = await withDeadline(({ signal }) => send(body, signal), timeoutMs, cure).catch(
      (error: unknown) => {
        const failure = toCallError(error)
        const bill = tab.settleFailure(failure)
        if (bill) onLoss?.(bill)
        log.debug(`${endpoint.role} call failed: ${failure.message}`)
        throw failure
      },
    )
    everReached = true
    tab.settle(reply)
    const durationMs = Math.round(performance.now() - startMs)
    log.debug(
      `${endpoint.role} call: ${durationMs} ms, ${reply.usage?.inputTokens ?? 'unknown'} tokens read`,
    )
    return [{ ...reply, text: redactData(reply.text) }, durationMs]
  }

  const isAbsent = (failure: CallError): boolean =>
    !everReached && /^(?:ECONNREFUSED|ENOTFOUND|EAI_AGAIN)$/.test(codeOf(failure) ?? '')

  async function call(body: Body, onLoss?: OnLoss): Promise<[Reply, number]> {
    const stopping = () =>
      attempt(body, settings.timeoutMs, onLoss).catch((failure: CallError) => {
        // The slot is still held, so no further call starts with a bad key.
        if (failure.kind === 'fatal') stop.request(`${name} failed: ${failure.message}`)
        throw failure
      })
    // Answers go first: each one leads to a judge call, which keeps every slot busy to the end.
    const limited = () => throttle.send(stopping, { urgent: endpoint.role === 'answer' })
    try {
      return await withRetries(limited, { retries: settings.retries, signal: stop.signal })
    } catch (error) {
      const failure = toCallError(error)
      const kind = isAbsent(failure) ? 'fatal' : failure.kind
      throw new CallError(kind, `${name} failed: ${failure.message}`, { cause: error })
    }
  }

  async function tryCall(body: Body): Promise<Reply> {
    if (!isWorthTrying || !meter.canAfford(body)) throw new CallError('permanent', 'Not sent.')
    const timeoutMs = Math.min(settings.timeoutMs, OPTIONAL.timeoutMs)
    const limited = () => throttle.send(() => attempt(body, timeoutMs), { urgent: true })
    try {
      const [reply] = await withRetries(limited, {
        retries: Math.min(settings.retries, OPTIONAL.retries),
        signal: stop.signal,
        // Only a server that has answered is worth another try.
        shouldRetry: (failure) => failure.status !== undefined && isRetryable(failure),
      })
      return reply
    } catch (error) {
      isWorthTrying = isAboutInput(error)
      throw error
    }
  }

  return { name, costOf: meter.costOf, call, tryCall }
}
