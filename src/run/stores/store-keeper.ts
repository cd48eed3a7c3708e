import { setImmediate } from 'node:timers/promises'
import { sessionsThrough } from '../../benchmark/cases.ts'
import { toCallError } from '../../calls/failure.ts'
import { isRetryable, withRetries } from '../../calls/retry.ts'
import { isWaitedOut } from '../../calls/throttle.ts'
import type { CallError } from '../../support/errors.ts'
import { holdsItsData, listStore } from './contents.ts'
import { opaqueSession } from './opaque.ts'
import { newStoreRecord } from './scope.ts'
import type { Site, StoreKeeper } from './site.ts'
import { type Opened, storeAccess } from './store-access.ts'

export function createStoreKeeper(site: Site, mayReuse: boolean): StoreKeeper {
  const { context, backend, scenario, history } = site
  const { settings, journal, stop } = context
  const { keeps, open, clear } = storeAccess(context, backend)
  const { persistent, paidIngest } = backend.adapter.traits ?? {}
  let leftovers = context.storesLeft.get(scenario.id) ?? []
  let current: Opened | undefined
  let sessionsLost = 0

  /** Takes over an earlier attempt's store if it is whole, and clears what else that attempt left. */
  async function takeOver(stepIndex: number): Promise<void> {
    const last = leftovers.at(-1)
    if (last && mayReuse && persistent && last.status === 'ready' && last.steps <= stepIndex + 1) {
      const opened = await withRetries(() => open(last, 'write'), {
        retries: settings.retries,
        signal: stop.signal,
      }).catch(unlessFatal)
      try {
        if (opened && (await holdsItsData(site, opened.store, last).catch(unlessFatal)))
          current = opened
      } finally {
        if (opened && !current) await backend.close(opened.store)
      }
    }
    const stale = leftovers.filter((record) => record !== current?.record)
    leftovers = []
    for (const record of stale) await clear(record)
  }

  async function openFresh(): Promise<Opened> {
    stop.check()
    const record = newStoreRecord(scenario, site.index)
    // On record before it exists, so that a crash cannot leave a store that nobody knows of.
    journal.stores.put(record)
    current = await open(record, 'write')
    record.sizeBefore = (await listStore(site, current.store))?.length ?? null
    return current
  }

  async function ingestStep({ record, store }: Opened): Promise<void> {
    const sessions = history.slice(record.sessions, sessionsThrough(scenario, record.steps))
    journal.stores.put(Object.assign(record, { status: 'filling' }))
    for (const session of sessions) {
      const opaque = opaqueSession(session, record.sessions, site.idPrefix)
      record.ingestMs += (await backend.write('add', (call) => store.add(opaque, call))).durationMs
      record.sessions++
      record.turns += session.turns.length
      // An adapter in this process must not hold up the replies that are coming in.
      await setImmediate()
    }
    if (sessions.length > 0) {
      if (store.flush)
        record.ingestMs += (await backend.write('flush', (call) => store.flush?.(call))).durationMs
      const startMs = performance.now()
      await backend.waitUntilReady(store)
      record.ingestMs = Math.round(record.ingestMs + performance.now() - startMs)
    }
    journal.stores.put(Object.assign(record, { status: 'ready', steps: record.steps + 1 }))
  }

  async function fill(stepIndex: number): Promise<Opened> {
    try {
      const opened = current ?? (await openFresh())
      while (opened.record.steps <= stepIndex) await ingestStep(opened)
      return opened
    } catch (error) {
      // Writes are not idempotent, so a store whose write failed is never written again.
      const spoilt = current
      current = undefined
      sessionsLost = spoilt?.record.sessions ?? 0
      if (spoilt) await clear(spoilt.record, spoilt.store)
      throw error
    }
  }

  /** A refusal is met with time instead of a try, unless starting again is billed again. */
  function fillWithRetries(stepIndex: number): Promise<Opened> {
    // Each new start is billed where the budget cannot see it.
    let triesLeft = paidIngest ? Math.min(1, settings.retries) : settings.retries
    let endMs: number | undefined
    function shouldRetry(failure: CallError): boolean {
      if (isWaitedOut(failure) && !(paidIngest && sessionsLost > 0)) {
        endMs ??= performance.now() + settings.rateLimitWaitMs
        if (performance.now() < endMs) return true
      }
      return isRetryable(failure) && triesLeft-- > 0
    }
    return withRetries(() => fill(stepIndex), {
      retries: Infinity,
      signal: stop.signal,
      shouldRetry,
    })
  }

  return {
    async through(stepIndex) {
      if (leftovers.length > 0) await takeOver(stepIndex)
      const { record, store } = await fillWithRetries(stepIndex)
      const stored = await listStore(site, store)
      journal.stores.put(Object.assign(record, { sizeAfter: stored?.length ?? null }))
      return { store, stored }
    },
    async release(isDone) {
      if (current && !keeps && (isDone || !persistent)) await clear(current.record, current.store)
      else if (current) await backend.close(current.store)
      current = undefined
    },
  }
}

function unlessFatal(error: unknown): undefined {
  if (toCallError(error).kind === 'fatal') throw error
  return undefined
}
