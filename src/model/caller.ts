import { isAboutInput, toCallError } from '../calls/failure.ts'
import { isRetryable, withDeadline, withRetries } from '../calls/retry.ts'
import type { Endpoint } from '../config/endpoints.ts'
import { CallError, codeOf } from '../support/errors.ts'
import { redactData } from '../support/redact.ts'
import { tokensOfLength } from '../text/tokens.ts'
import { createChat } from './chat.ts'
import {
  type Account,
  type Bill,
  type Body,
  type ChatMessage,
  lengthOf,
  limitOf,
  PROBE_TOKENS,
  type Reply,
  type Tools,
  withLimit,
} from './exchange.ts'
import type { Gateway } from './gateway.ts'
import type { Size } from './meter.ts'

const OPTIONAL = { retries: 2, timeoutMs: 60_000 }

export type Payer = Pick<Account, 'charge'>
type Timed = Reply & { durationMs: number }

/** Makes paid calls to one model, with deadlines and retries. Each rejects with a `CallError`. */
export interface Caller {
  /** How messages name the model. */
  name: string
  costOf(bill: Bill): number | null
  call(body: Body, account?: Payer): Promise<Timed>
  /** Sends a prompt for the reply's metadata alone. */
  probe(messages: ChatMessage[], account?: Payer, tools?: Tools): Promise<Reply>
  /** A probe that the run can do without: its failure stops nothing, and is seldom retried. */
  tryProbe(messages: ChatMessage[], tools?: Tools): Promise<Reply>
}

/** `overhead` pays for the probes that no request needs. */
export function createCaller(endpoint: Endpoint, gateway: Gateway, overhead?: Payer): Caller {
  const { settings, stop, log } = gateway
  const name = `The ${endpoint.role} model (${endpoint.model})`
  const { costOf, pay, canAfford } = gateway.meterFor(endpoint)
  const throttle = gateway.throttleFor(endpoint.baseUrl)
  const chat = createChat(endpoint)
  let everReached = false
  let isWorthTrying = true

  function attempt(body: Body, timeoutMs: number, account?: Payer): Promise<Timed> {
    async function send(): Promise<Timed> {
      const startMs = performance.now()
      const cure = 'Raise MEMTRIAL_TIMEOUT_MS for a slow model.'
      const reply = await withDeadline(({ signal }) => chat(body, signal), timeoutMs, cure)
      const durationMs = Math.round(performance.now() - startMs)
      const tokens = reply.usage?.inputTokens ?? 'unknown'
      log.debug(`${endpoint.role} call: ${durationMs} ms, ${tokens} tokens read`)
      everReached = true
      return { durationMs, ...reply, text: redactData(reply.text) }
    }
    return pay(sizeOf(body), send, (bill) => account?.charge(bill.usage, costOf(bill)))
  }

  async function call(body: Body, account?: Payer, isProbe = false): Promise<Timed> {
    const stopping = () =>
      attempt(body, settings.timeoutMs, account).catch((failure: CallError) => {
        log.debug(`${endpoint.role} call failed: ${failure.message}`)
        // The slot is still held, so no further call starts with a bad key.
        if (failure.kind === 'fatal') stop.request(`${name} failed: ${failure.message}`)
        throw failure
      })
    // Answers go first: each one leads to a judge call, which keeps every slot busy to the end.
    // So do probes, since a paid reply is not saved until its probe returns.
    const urgent = isProbe || endpoint.role === 'answer'
    const limited = () => throttle.send(stopping, { urgent })
    try {
      return await withRetries(limited, { retries: settings.retries, signal: stop.signal })
    } catch (error) {
      const { kind, message } = toCallError(error)
      const isAbsent =
        !everReached && /^(?:ECONNREFUSED|ENOTFOUND|EAI_AGAIN)$/.test(codeOf(error) ?? '')
      throw new CallError(isAbsent ? 'fatal' : kind, `${name} failed: ${message}`, { cause: error })
    }
  }

  /** The user's params go along, since they may choose the provider or the context size. */
  function probeOf(messages: ChatMessage[], tools?: Tools): Body {
    const given = Object.entries(endpoint.params).filter(([, value]) => value !== null)
    // Tools count as part of the prompt. A forced call would not fit into the limit.
    const offer = tools && {
      tools: tools.offered,
      tool_choice: tools.choice === 'none' ? 'none' : 'auto',
    }
    return { messages, fields: withLimit({ ...offer, ...Object.fromEntries(given) }, PROBE_TOKENS) }
  }

  async function probe(messages: ChatMessage[], account?: Payer, tools?: Tools): Promise<Reply> {
    const reply = await call(probeOf(messages, tools), account, true)
    account?.charge(reply.usage, costOf(reply))
    return reply
  }

  async function tryProbe(messages: ChatMessage[], tools?: Tools): Promise<Reply> {
    const body = probeOf(messages, tools)
    if (!isWorthTrying || !canAfford(sizeOf(body))) throw new CallError('permanent', 'Not sent.')
    const timeoutMs = Math.min(settings.timeoutMs, OPTIONAL.timeoutMs)
    const limited = () => throttle.send(() => attempt(body, timeoutMs, overhead), { urgent: true })
    try {
      const reply = await withRetries(limited, {
        retries: Math.min(settings.retries, OPTIONAL.retries),
        signal: stop.signal,
        // Only a server that has answered is worth another try.
        shouldRetry: (failure) => failure.status !== undefined && isRetryable(failure),
      })
      overhead?.charge(reply.usage, costOf(reply))
      return reply
    } catch (error) {
      isWorthTrying = isAboutInput(error)
      throw error
    }
  }

  return { name, costOf, call, probe, tryProbe }
}

function sizeOf({ messages, fields }: Body): Size {
  const toolsLength = JSON.stringify(fields.tools)?.length ?? 0
  return { inputTokens: tokensOfLength(lengthOf(messages) + toolsLength), limit: limitOf(fields) }
}
