import { regroup } from '../calls/turns.ts'
import type { Endpoint } from '../config/endpoints.ts'
import { CallError } from '../support/errors.ts'
import { createCaller, type Payer } from './caller.ts'
import { createCutCheck } from './cut-prompt.ts'
import {
  type Account,
  type ChatMessage,
  type Exchange,
  type Fields,
  keyOf,
  limitOf,
  type Reply,
  SMALLEST_PROMPT,
  withLimit,
} from './exchange.ts'
import type { Gateway } from './gateway.ts'
import {
  type ChatRequest,
  isCutByReasoning,
  largerLimit,
  type Reading,
  readReply,
} from './reading.ts'
import { createServedModel, describeServed, type ServedModel } from './served-model.ts'

const DEFAULT_MAX_TOKENS = 1024
// More than a judge may have votes.
const SALTS_PER_REPEAT = 100

export interface ModelRequest<Value> extends ChatRequest<Value> {
  /** Tells repeated judgings of one prompt apart, so that each is a call of its own. */
  vote?: number
  account?: Account
}

export interface ModelOptions {
  /** The ids of the run's cases, by which a selective refresh is known. */
  cases?: readonly string[]
  /** Pays for the probes that check cached replies. */
  overhead?: Payer
  /** Runs beside the probe for the served model, so that a run waits only once for two of those. */
  besideProbe?(): Promise<void> | undefined
  /** Called the moment a cut is proven. `flawOf` picks out the earlier replies that share it. */
  onCut?(flawOf: (exchange: Exchange) => string | undefined): void
}

/** Asks one model for answers or verdicts through the gateway, and keeps damaged replies out. */
export interface Model extends Pick<ServedModel, 'identify'> {
  ask<Value>(request: ModelRequest<Value>): Promise<Value>
  /** Why a reply that was valid when it came can no longer be used, if so. */
  flawOf(exchange: Exchange): Promise<string | undefined>
}

export function createModel(
  endpoint: Endpoint,
  gateway: Gateway,
  options: ModelOptions = {},
): Model {
  const { cache, stop, log } = gateway
  const { name, costOf, call, probe, tryProbe } = createCaller(endpoint, gateway, options.overhead)
  const served = createServedModel(endpoint.model, cache, {
    cases: options.cases ?? [],
    async probe() {
      const probing = tryProbe(SMALLEST_PROMPT).catch(() => undefined)
      await options.besideProbe?.()
      return probing
    },
    onOtherModel: (now) =>
      log.once(
        `${name} is ${describeServed(now)}, so another model's cached replies are not used.`,
      ),
  })
  /** The limit for every call, once reasoning has used up a smaller one. */
  let raisedLimit = 0
  const cutCheck = createCutCheck((exposed) => {
    for (const key of exposed) cache.delete(key)
    options.onCut?.(cutOf)
  })
  // OpenAI refuses a prompt that is too long, so there a probe would only cost money.
  const mayCut = new URL(endpoint.baseUrl).hostname !== 'api.openai.com'
  const cutMessage =
    `${name} read only part of the prompt: its server cut it without saying so. ` +
    "Raise the server's context size (for Ollama, OLLAMA_CONTEXT_LENGTH), or lower MEMTRIAL_TOP_K."

  function cutOf({ key, reply }: Exchange): string | undefined {
    if (!cutCheck.isExposed(key, reply)) return undefined
    cache.delete(key)
    return cutMessage
  }

  async function fromCache(
    key: string,
    { messages, tools }: ModelRequest<unknown>,
  ): Promise<Exchange | undefined> {
    const entry = await served.find(key)
    if (!entry) return undefined
    const { checked, refresh: _refresh, ...reply } = entry
    const source = checked ? 'checked' : 'unchecked'
    const optional = (sent: ChatMessage[]): Promise<Reply> => tryProbe(sent, tools)
    if (mayCut && !(await cutCheck.isWhole({ key, messages, reply, source, probe: optional })))
      return undefined
    log.debug(`${endpoint.role} call: cached`)
    return {
      key,
      reply,
      valid: true,
      cached: true,
      costUsd: costOf(reply),
      durationMs: 0,
      replaced: served.wasPicked(entry) || undefined,
      unconfirmed: served.isUnconfirmed || undefined,
    }
  }

  /** Throws if the exchange is damaged, whatever the reply says. */
  async function inspect(
    { key, reply }: Exchange,
    { messages, account, tools }: ModelRequest<unknown>,
  ): Promise<void> {
    if (!served.accepts(reply)) {
      const reason =
        `${name} changed during the run, from ${describeServed(served.current ?? reply)} to ${describeServed(reply)}. ` +
        'Keep one model behind that name: the same command then redoes what the other one gave.'
      stop.request(reason)
      throw new CallError('fatal', reason)
    }
    const charged = (sent: ChatMessage[]): Promise<Reply> => probe(sent, account, tools)
    if (
      mayCut &&
      !(await cutCheck.isWhole({ key, messages, reply, source: 'fresh', probe: charged }))
    )
      throw new CallError('permanent', cutMessage)
  }

  /** A reply that `read` rejects is never cached. The key stays the same when the limit is raised. */
  async function fromModel(
    key: string,
    request: ModelRequest<unknown>,
    read: (reply: Reply) => Reading<unknown>,
  ): Promise<Exchange> {
    const { messages, account } = request
    const fields = fieldsOf(request, endpoint)
    let askedLimit = 0
    for (let tries = 1; ; tries++) {
      const limit = askedLimit || (raisedLimit > (limitOf(fields) ?? Infinity) ? raisedLimit : 0)
      const body = { messages, fields: limit ? withLimit(fields, limit) : fields }
      const { durationMs, ...reply } = await call(body, account)
      // Remembered only now that the server has accepted it.
      raisedLimit = Math.max(raisedLimit, askedLimit)
      const reading = read(reply)
      const exchange = {
        key,
        reply,
        valid: false,
        cached: false,
        costUsd: costOf(reply),
        durationMs,
      }
      try {
        await inspect(exchange, request)
        exchange.valid = reading.valid
        if (reading.valid) served.keep(key, reply)
      } finally {
        account?.observe(exchange, false)
      }
      // The reply is safe on disk, and other replies' free slots should be filled before it is scored.
      await regroup()
      if (reading.valid) return exchange

      const sentLimit = isCutByReasoning(reply) ? limitOf(reply.sent) : undefined
      const larger = sentLimit ? raisedLimit || largerLimit(sentLimit) : 0
      // An unreadable reply is paid for, so it gets one more try rather than all the retries.
      const mayRetry = sentLimit
        ? larger > sentLimit && !askedLimit
        : tries <= Math.min(1, gateway.settings.retries)
      if (!mayRetry) throw new CallError('permanent', `${name} ${reading.flaw}`)
      askedLimit = larger
    }
  }

  async function ask<Value>(request: ModelRequest<Value>): Promise<Value> {
    const { messages, vote = 0, account } = request
    // The first repeat shares its replies with a run that has no repeats.
    const salt = vote + SALTS_PER_REPEAT * ((gateway.settings.repeat ?? 1) - 1)
    const key = keyOf(endpoint, { messages, fields: fieldsOf(request, endpoint) }, salt)
    // The reply that the gateway settles on is the last one read.
    let value: Value | undefined
    function read(reply: Reply): Reading<Value> {
      const reading = readReply(reply, request, endpoint.role)
      if (reading.valid) value = reading.value
      return reading
    }
    await gateway.send({
      key,
      account,
      accepts: (reply) => read(reply).valid,
      fromCache: () => fromCache(key, request),
      fromModel: () => fromModel(key, request, read),
    })
    return value as Value
  }

  async function flawOf(exchange: Exchange): Promise<string | undefined> {
    const { reply } = exchange
    const cut = cutOf(exchange)
    return cut || (await served.gave(reply))
      ? cut
      : `${name} is no longer ${describeServed(reply)}.`
  }

  return { ask, flawOf, identify: served.identify }
}

function fieldsOf(request: ModelRequest<unknown>, endpoint: Endpoint): Fields {
  const { json, maxTokens, tools } = request
  const params = { ...request.params, ...endpoint.params }
  const format =
    typeof json === 'object'
      ? {
          type: 'json_schema',
          json_schema: { name: json.title ?? 'verdict', strict: true, schema: json },
        }
      : { type: 'json_object' }
  const fields: Fields = { temperature: 0 }
  if (!('max_completion_tokens' in params)) fields.max_tokens = maxTokens ?? DEFAULT_MAX_TOKENS
  if (json) fields.response_format = format
  if (tools) Object.assign(fields, { tools: tools.offered, tool_choice: tools.choice })
  for (const [name, value] of Object.entries(params)) {
    // A null in the params removes a field.
    if (value === null) delete fields[name]
    else fields[name] = value
  }
  return fields
}
