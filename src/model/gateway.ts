import { createLimiter } from '../calls/limiter.ts'
import { createStop, type Stop } from '../calls/stop.ts'
import { createThrottle, type Throttle } from '../calls/throttle.ts'
import { keepInStep } from '../calls/turns.ts'
import type { Settings } from '../config/schema.ts'
import type { Log } from '../support/log.ts'
import { type Budget, createBudget, type Spending } from './budget.ts'
import { createReplyCache, type ReplyCache } from './cache.ts'
import type { Account, Exchange } from './exchange.ts'
import { createMeter, type Meter } from './meter.ts'
import type { Target } from './prices.ts'

/** A request in any protocol. Its sender knows how a reply is stored, fetched and read. */
export interface GatewayRequest<Reply> {
  /** Requests with one key may share a reply. */
  key: string
  account?: Account<Reply>
  /** Whether this request can use a reply that another one received. */
  accepts(reply: Reply): boolean
  fromCache(): Promise<Exchange<Reply> | undefined>
  /** Calls the model under a meter, and tells the account of each reply. */
  fromModel(): Promise<Exchange<Reply>>
}

/** The one way to a paid model, whoever asks. It owns the cache, the budget and the rate limits. */
export interface Gateway {
  settings: Settings
  cache: ReplyCache
  budget: Budget
  stop: Stop
  log: Log
  /** Takes the first reply there is: the journal's, a twin's, the cache's or the model's. */
  send<Reply>(request: GatewayRequest<Reply>): Promise<Exchange<Reply>>
  meterFor(target: Target): Meter
  /** The pace of calls to a server, whichever of its models they are for. */
  throttleFor(baseUrl: string): Throttle
}

/** A gateway on another thread shares this one's budget if its `spending` has the same `tally`. */
export function createGateway(settings: Settings, log: Log, spending?: Spending): Gateway {
  const stop = createStop()
  const budget = createBudget(settings, stop, spending)
  const shared = createLimiter(settings.concurrency)
  const inFlight = new Map<string, Promise<Exchange<unknown>>>()

  async function send<Reply>(request: GatewayRequest<Reply>): Promise<Exchange<Reply>> {
    const { key, account } = request
    function reuse(exchange: Exchange<Reply> | undefined, recalled: boolean) {
      if (!exchange?.valid || !request.accepts(exchange.reply)) return undefined
      account?.observe(exchange, recalled)
      return exchange
    }
    await keepInStep()
    const earlier = reuse(account?.recall(key), true)
    if (earlier) return earlier

    // Two requests with one key share a call, as they would share its cache entry next time.
    const twin = inFlight.get(key) as Promise<Exchange<Reply>> | undefined
    const shared = twin && reuse({ ...(await twin), cached: true, durationMs: 0 }, false)
    if (shared) return shared

    const obtaining = request
      .fromCache()
      .then((found) => reuse(found, false) ?? request.fromModel())
    inFlight.set(key, obtaining)
    return obtaining.finally(() => inFlight.delete(key))
  }

  const throttleAt = (origin: string): Throttle =>
    createThrottle({
      concurrency: settings.concurrency,
      maxWaitMs: settings.rateLimitWaitMs,
      signal: stop.signal,
      shared,
      onPause: () => log.once(`${origin} limits the rate of calls, so the run slows down.`),
    })

  return {
    settings,
    log,
    stop,
    budget,
    cache: createReplyCache(settings, log.once),
    send,
    meterFor: oneEach(
      ({ baseUrl, model }: Target) => `${baseUrl} ${model}`,
      (_, target) => createMeter(target, settings.prices, budget),
    ),
    throttleFor: oneEach((baseUrl: string) => new URL(baseUrl).origin, throttleAt),
  }
}

function oneEach<Subject, Made>(
  nameOf: (subject: Subject) => string,
  make: (name: string, subject: Subject) => Made,
): (subject: Subject) => Made {
  const made = new Map<string, Made>()
  return (subject) => {
    const name = nameOf(subject)
    if (!made.has(name)) made.set(name, make(name, subject))
    return made.get(name) as Made
  }
}
