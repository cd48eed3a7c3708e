import { createLimiter } from '../calls/limiter.ts'
import { createStop, type Stop } from '../calls/stop.ts'
import { createThrottle, type Throttle } from '../calls/throttle.ts'
import type { Settings } from '../config/schema.ts'
import type { Log } from '../support/log.ts'
import { type Budget, createBudget, type Spending } from './budget.ts'
import { createReplyCache, type ReplyCache } from './cache.ts'

/** What the models of one command share. */
export interface ModelContext {
  settings: Pick<Settings, 'retries' | 'timeoutMs' | 'prices'>
  /** The pace of calls to a server, whichever of its models they are for. */
  throttleFor(baseUrl: string): Throttle
  cache: ReplyCache
  budget: Budget
  stop: Stop
  log: Log
}

export function createModelContext(
  settings: Settings,
  log: Log,
  spending?: Spending,
): ModelContext {
  const stop = createStop()
  const shared = createLimiter(settings.concurrency)
  const throttles = new Map<string, Throttle>()

  function throttleFor(baseUrl: string): Throttle {
    const { origin } = new URL(baseUrl)
    const throttle =
      throttles.get(origin) ??
      createThrottle({
        concurrency: settings.concurrency,
        maxWaitMs: settings.rateLimitWaitMs,
        signal: stop.signal,
        shared,
        onPause: () => log.once(`${origin} limits the rate of calls, so the run slows down.`),
      })
    throttles.set(origin, throttle)
    return throttle
  }

  return {
    settings,
    log,
    stop,
    throttleFor,
    cache: createReplyCache(settings, log.once),
    budget: createBudget(settings, stop, spending),
  }
}
