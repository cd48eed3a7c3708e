import type { JudgeRequest, Message } from '../benchmark/types.ts'
import { toCallError } from '../calls/failure.ts'
import type { Limiter } from '../calls/limiter.ts'
import { withDeadline, withRetries } from '../calls/retry.ts'
import type { Stop } from '../calls/stop.ts'
import type { Endpoint } from '../config/endpoints.ts'
import type { Settings } from '../config/schema.ts'
import { CallError, codeOf } from '../support/errors.ts'
import { sha256 } from '../support/hash.ts'
import type { Log } from '../support/log.ts'
import type { Redactor } from '../support/redact.ts'
import { estimateTokens } from '../text/terms.ts'
import type { Budget } from './budget.ts'
import type { ReplyCache } from './cache.ts'
import type { Chat } from './chat.ts'
import { costUsd, priceOf } from './prices.ts'
import { REASONING_TOKENS, type Reply, readReply, type TokenUsage } from './reply.ts'

const DEFAULT_MAX_TOKENS = 1024
/** For estimates, before a reply is known. */
export const TYPICAL_OUTPUT_TOKENS = 60

/** What the models of one command share. */
export interface ModelContext {
  settings: Pick<Settings, 'retries' | 'timeoutMs' | 'prices'>
  limiter: Limiter
  cache: ReplyCache
  budget: Budget
  stop: Stop
  redactor: Redactor
  log: Log
}

/** One reply and what it cost. */
export interface Exchange {
  key: string
  reply: Reply
  valid: boolean
  cached: boolean
  /** What it cost, or would have cost without the cache. `null` is unknown. */
  costUsd: number | null
  durationMs: number
}

export interface ModelRequest<Value> extends JudgeRequest<Value> {
  /** Tells repeated judgings of one prompt apart, so that each is a call of its own. */
  vote?: number
  /** Replies that an earlier attempt at this run received. */
  recall?(key: string): Exchange | undefined
  /** Gets every reply, valid or not, before it is used. */
  observe?(exchange: Exchange, recalled: boolean): void
}

export interface Model {
  ask<Value>(request: ModelRequest<Value>): Promise<Value>
}

export function createModel(endpoint: Endpoint, context: ModelContext): Model {
  const { settings, limiter, cache, budget, stop, redactor, log } = context
  const name = `The ${endpoint.role} model (${endpoint.model})`
  const price = priceOf(endpoint.model, settings.prices)
  const priced = (usage: TokenUsage | null): number | null =>
    usage && price ? costUsd(usage, price) : null
  const inFlight = new Map<string, Promise<{ reply: Reply }>>()
  let chat: Promise<Chat> | undefined
  let everReached = false
  let likelyOutputTokens = TYPICAL_OUTPUT_TOKENS

  async function attempt(messages: Message[], fields: Reply['sent']): Promise<[Reply, number]> {
    // A fully cached run never loads the SDK.
    chat ??= import('./chat.ts').then(({ createChat }) => createChat(endpoint))
    const send = await chat
    const inputTokens = estimateTokens(charactersOf(messages))
    const costWith = (outputTokens: number): number => priced({ inputTokens, outputTokens }) ?? 0
    const estimateUsd = costWith(likelyOutputTokens)
    const limit = Number(fields.max_completion_tokens ?? fields.max_tokens ?? 0)
    const mostTokens = Math.max(limit, REASONING_TOKENS, likelyOutputTokens)
    const settle = await budget.reserve(estimateUsd, costWith(mostTokens))
    const startMs = performance.now()
    try {
      const cure = 'Raise MEMTRIAL_TIMEOUT_MS for a slow model.'
      const reply = await withDeadline(
        ({ signal }) => send(messages, fields, signal),
        settings.timeoutMs,
        cure,
      )
      everReached = true
      likelyOutputTokens = reply.usage?.outputTokens ?? likelyOutputTokens
      settle(priced(reply.usage) ?? estimateUsd)
      const durationMs = Math.round(performance.now() - startMs)
      log.debug(`${endpoint.role} call: ${durationMs} ms, about ${inputTokens} tokens sent`)
      return [{ ...reply, text: redactor.known(reply.text) }, durationMs]
    } catch (error) {
      settle(0)
      const failure = toCallError(error)
      log.debug(`${endpoint.role} call failed: ${failure.message}`)
      if (failure.kind === 'rate-limit') limiter.backOff()
      // The slot is still held, so no further call starts with a bad key.
      if (failure.kind === 'fatal') stop.request(`${name} failed: ${failure.message}`)
      throw failure
    }
  }

  async function call(messages: Message[], fields: Reply['sent']): Promise<[Reply, number]> {
    // Answers go first: each one leads to a judge call, which keeps every slot busy to the end.
    const limited = () => limiter.run(() => attempt(messages, fields), endpoint.role === 'answer')
    try {
      return await withRetries(limited, { retries: settings.retries, signal: stop.signal })
    } catch (error) {
      const failure = toCallError(error)
      const absent =
        !everReached && /^(?:ECONNREFUSED|ENOTFOUND|EAI_AGAIN)$/.test(codeOf(failure) ?? '')
      throw new CallError(absent ? 'fatal' : failure.kind, `${name} failed: ${failure.message}`, {
        cause: error,
      })
    }
  }

  async function pay<Value>(
    key: string,
    request: ModelRequest<Value>,
    fields: Reply['sent'],
  ): Promise<{ reply: Reply; value: Value }> {
    // An unreadable reply is paid for, so it gets one more try rather than all the retries.
    for (let triesLeft = Math.min(1, settings.retries); ; triesLeft--) {
      const [reply, durationMs] = await call(request.messages, fields)
      const reading = readReply(reply, request, endpoint.role)
      const exchange = {
        key,
        reply,
        valid: reading.valid,
        cached: false,
        costUsd: priced(reply.usage),
        durationMs,
      }
      if (reading.valid) cache.set(key, reply)
      request.observe?.(exchange, false)
      if (reading.valid) return { reply, value: reading.value }
      if (triesLeft === 0) throw new CallError('permanent', `${name} ${reading.flaw}`)
    }
  }

  async function ask<Value>(request: ModelRequest<Value>): Promise<Value> {
    const fields = fieldsOf(request, endpoint)
    const key = keyOf(request, fields, endpoint)
    const recalled = request.recall?.(key)
    const earlier = recalled && readReply(recalled.reply, request, endpoint.role)
    if (recalled?.valid && earlier?.valid) {
      request.observe?.(recalled, true)
      return earlier.value
    }
    // Two cases with one prompt share a call, as they would share its cache entry next time.
    const twin = inFlight.get(key)
    const reply = twin ? (await twin).reply : cache.get(key)
    const reading = reply && readReply(reply, request, endpoint.role)
    if (reply && reading?.valid) {
      log.debug(`${endpoint.role} call: cached`)
      request.observe?.(
        { key, reply, valid: true, cached: true, costUsd: priced(reply.usage), durationMs: 0 },
        false,
      )
      return reading.value
    }
    const paying = pay(key, request, fields).finally(() => inFlight.delete(key))
    inFlight.set(key, paying)
    return (await paying).value
  }

  return { ask }
}

export function charactersOf(messages: Message[]): number {
  return messages.reduce((sum, message) => sum + message.content.length, 0)
}

function fieldsOf({ json, maxTokens }: ModelRequest<unknown>, { params }: Endpoint): Reply['sent'] {
  const format =
    typeof json === 'object'
      ? { type: 'json_schema', json_schema: { name: 'verdict', strict: true, schema: json } }
      : { type: 'json_object' }
  const fields: Reply['sent'] = { temperature: 0 }
  if (!('max_completion_tokens' in params)) fields.max_tokens = maxTokens ?? DEFAULT_MAX_TOKENS
  if (json) fields.response_format = format
  for (const [name, value] of Object.entries(params)) {
    // A null in the user's params removes a field.
    if (value === null) delete fields[name]
    else fields[name] = value
  }
  return fields
}

function keyOf(
  { messages, vote = 0 }: ModelRequest<unknown>,
  fields: Reply['sent'],
  endpoint: Endpoint,
): string {
  // Lengths keep the messages apart, and cost less than escaping them.
  const outline = messages.map(({ role, content }) => [role, content.length])
  const head = JSON.stringify([endpoint.baseUrl, endpoint.model, fields, vote, outline])
  return sha256(head + messages.map(({ content }) => content).join(''))
}
