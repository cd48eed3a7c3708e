import type { Endpoint } from '../config/endpoints.ts'
import type { Message } from '../contract/benchmark.ts'
import { CallError } from '../support/errors.ts'
import { createCaller } from './caller.ts'
import { createCutCheck } from './cut-prompt.ts'
import type { Bill, Exchange, Reading, Reply, TokenUsage } from './reply.ts'
import {
  type Body,
  type Fields,
  keyOf,
  PROBE_TOKENS,
  SMALLEST_PROMPT,
  withLimit,
} from './request.ts'
import { createServedModel, describeServed } from './served-model.ts'
import type { ModelContext } from './services.ts'
import { createShelf } from './shelf.ts'

/** Whoever a request is made for, such as a case. It keeps the journal. */
export interface Account {
  /** A reply that an earlier attempt at this run received. */
  recall(key: string): Exchange | undefined
  /** Gets every reply, valid or not, before it is used. */
  observe(exchange: Exchange, recalled: boolean): void
  /** Gets every other call that may have been billed: a failed one, or a probe for a cut. */
  charge(usage: TokenUsage | null, costUsd: number | null): void
}

export interface GatewayRequest<Value> {
  body: Body
  /** Tells requests with one body apart. */
  salt?: number
  account?: Account
  /** A reply that this rejects is never cached. */
  read(reply: Reply): Reading<Value>
  /** The fields to send, given the replies rejected so far, or nothing to give up. The key stays. */
  nextFields(flawed: Reply[]): Fields | undefined
}

export interface GatewayOptions {
  /** The ids of the run's cases, by which a selective refresh is known. */
  cases?: readonly string[]
}

/** The way to one model for any request: journal, cache, budget, limits and the checks for damage. */
export interface Gateway {
  send<Value>(request: GatewayRequest<Value>): Promise<Value>
  /** Why a reply that was valid when it came can no longer be used, if so. */
  flawOf(exchange: Exchange): Promise<string | undefined>
  /** Whether some reply that has passed may have a flaw after all. */
  readonly hasFoundCut: boolean
}

export function createGateway(
  endpoint: Endpoint,
  context: ModelContext,
  { cases = [] }: GatewayOptions = {},
): Gateway {
  const { cache, stop, log } = context
  const { name, costOf, call, tryCall } = createCaller(endpoint, context)
  const served = createServedModel(endpoint.model, () =>
    tryCall(probeOf(SMALLEST_PROMPT, endpoint)).catch(() => undefined),
  )
  const shelf = createShelf(cache, served, cases, (now) =>
    log.once(`${name} is ${describeServed(now)}, so another model's cached replies are not used.`),
  )
  const cutCheck = createCutCheck(cache.delete)
  // OpenAI refuses a prompt that is too long, so there a probe would only cost money.
  const mayCut = new URL(endpoint.baseUrl).hostname !== 'api.openai.com'
  const inFlight = new Map<string, Promise<[Exchange, unknown]>>()

  async function fromCache<Value>(
    key: string,
    { body: { messages }, read }: GatewayRequest<Value>,
  ): Promise<[Exchange, Value] | undefined> {
    const entry = await shelf.find(key)
    if (!entry) return undefined
    const { checked, refresh: _refresh, ...reply } = entry
    const reading = read(reply)
    if (!reading.valid) return undefined
    const probe = async (sent: Message[]): Promise<number | undefined> =>
      (await tryCall(probeOf(sent, endpoint))).usage?.inputTokens
    const source = checked ? 'checked' : 'unchecked'
    if (mayCut && !(await cutCheck.isWhole({ key, messages, reply, source, probe })))
      return undefined
    log.debug(`${endpoint.role} call: cached`)
    const exchange: Exchange = {
      key,
      reply,
      valid: true,
      cached: true,
      costUsd: costOf(reply),
      durationMs: 0,
      replaced: shelf.wasPicked(entry) || undefined,
      unconfirmed: served.isUnconfirmed || undefined,
    }
    return [exchange, reading.value]
  }

  /** Throws if the exchange is damaged, whatever the reply says. */
  async function inspect(
    { key, reply }: Exchange,
    messages: Message[],
    charge: (bill: Bill) => void,
  ): Promise<void> {
    if (!served.accepts(reply)) {
      const reason =
        `${name} changed during the run, from ${describeServed(served.current ?? reply)} to ${describeServed(reply)}. ` +
        'Keep one model behind that name: the same command then redoes what the other one gave.'
      stop.request(reason)
      throw new CallError('fatal', reason)
    }
    async function probe(sent: Message[]): Promise<number | undefined> {
      const [probed] = await call(probeOf(sent, endpoint), charge)
      charge(probed)
      return probed.usage?.inputTokens
    }
    if (mayCut && !(await cutCheck.isWhole({ key, messages, reply, source: 'fresh', probe })))
      throw new CallError('permanent', cutMessage)
  }

  async function pay<Value>(
    key: string,
    request: GatewayRequest<Value>,
  ): Promise<[Exchange, Value]> {
    const { body, account, read, nextFields } = request
    const charge = (bill: Bill): void => account?.charge(bill.usage, costOf(bill))
    const flawed: Reply[] = []
    let flaw = ''
    for (let fields = nextFields(flawed); fields; fields = nextFields(flawed)) {
      const [reply, durationMs] = await call({ messages: body.messages, fields }, charge)
      const exchange = {
        key,
        reply,
        valid: false,
        cached: false,
        costUsd: costOf(reply),
        durationMs,
      }
      try {
        await inspect(exchange, body.messages, charge)
        const reading = read(reply)
        exchange.valid = reading.valid
        if (reading.valid) {
          shelf.keep(key, reply)
          return [exchange, reading.value]
        }
        flawed.push(reply)
        flaw = reading.flaw
      } finally {
        account?.observe(exchange, false)
      }
    }
    throw new CallError('permanent', `${name} ${flaw}`)
  }

  async function obtain<Value>(
    key: string,
    request: GatewayRequest<Value>,
  ): Promise<[Exchange, Value]> {
    const found = await fromCache(key, request)
    if (found) request.account?.observe(found[0], false)
    return found ?? pay(key, request)
  }

  async function send<Value>(request: GatewayRequest<Value>): Promise<Value> {
    const { body, salt, account, read } = request
    const key = keyOf(endpoint, body, salt)
    /** Uses an exchange that has already passed every check, if this request can read it. */
    function reuse(exchange: Exchange | undefined, recalled: boolean): Reading<Value> | undefined {
      const reading = exchange?.valid ? read(exchange.reply) : undefined
      if (exchange && reading?.valid) account?.observe(exchange, recalled)
      return reading
    }
    const earlier = reuse(account?.recall(key), true)
    if (earlier?.valid) return earlier.value

    // Two cases with one prompt share a call, as they would share its cache entry next time.
    const twin = inFlight.get(key)
    const shared = twin && reuse({ ...(await twin)[0], cached: true, durationMs: 0 }, false)
    if (shared?.valid) return shared.value

    const obtaining = obtain(key, request).finally(() => inFlight.delete(key))
    inFlight.set(key, obtaining)
    return (await obtaining)[1]
  }

  const cutMessage =
    `${name} read only part of the prompt: its server cut it without saying so. ` +
    "Raise the server's context size (for Ollama, OLLAMA_CONTEXT_LENGTH), or lower MEMTRIAL_TOP_K."

  async function flawOf({ key, reply }: Exchange): Promise<string | undefined> {
    if (!cutCheck.isExposed(key, reply))
      return (await served.gave(reply))
        ? undefined
        : `${name} is no longer ${describeServed(reply)}.`
    cache.delete(key)
    return cutMessage
  }

  return {
    send,
    flawOf,
    get hasFoundCut() {
      return cutCheck.hasFound
    },
  }
}

/** The user's params go along, since they may choose the provider or the context size. */
function probeOf(messages: Message[], { params }: Endpoint): Body {
  const given = Object.entries(params).filter(([, value]) => value !== null)
  return { messages, fields: withLimit(Object.fromEntries(given), PROBE_TOKENS) }
}
