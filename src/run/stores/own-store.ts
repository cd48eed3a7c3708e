import { setImmediate } from 'node:timers/promises'
import { toCallError } from '../../calls/failure.ts'
import { isRetryable, withRetries } from '../../calls/retry.ts'
import { isWaitedOut } from '../../calls/throttle.ts'
import type { Store } from '../../contract/adapter.ts'
import type { HistorySession } from '../../contract/benchmark.ts'
import type { StoreRecord } from '../../contract/record.ts'
import type { CallError } from '../../support/errors.ts'
import { createListSchedule } from './list-schedule.ts'
import { opaqueSession } from './opaque.ts'
import { clearOwnStore, keepsStores, newStoreRecord, openOwnStore } from './scope.ts'
import { hasItsData, listStore, type Site, type StoreKeeper } from './site.ts'
import { asSeenBy } from './speakers.ts'

interface Opened {
  record: StoreRecord
  store: Store
}

/** Fills a store step by step. `leftovers` are what earlier attempts at the run left in the backend. */
export function createOwnKeeper(
  site: Site,
  leftovers: StoreRecord[],
  mayReuse: boolean,
): StoreKeeper {
  const { backend, scenario, history, journal, stop } = site
  const { settings } = site.setup
  const { persistent, paidIngest } = backend.adapter.traits ?? {}
  let current: Opened | undefined
  let sessionsLost = 0
  const isListDue = createListSchedule(scenario)

  /** Takes over an earlier attempt's store if it is whole, and clears what else that attempt left. */
  async function takeOver(stepIndex: number): Promise<void> {
    const last = leftovers.at(-1)
    if (last && mayReuse && persistent && last.status === 'ready' && last.steps <= stepIndex + 1) {
      const retrying = { retries: settings.retries, signal: stop.signal }
      const store = await withRetries(() => openOwnStore(site, last), retrying).catch(unlessFatal)
      try {
        if (store && (await hasItsData(site, store, last).catch(unlessFatal)))
          current = { record: last, store }
      } finally {
        if (store && !current) await backend.close(store)
      }
    }
    for (const record of leftovers.splice(0)) {
      if (record !== current?.record) await clearOwnStore(site, record)
    }
  }

  async function openFresh(): Promise<Opened> {
    stop.check()
    const record: StoreRecord = { ...newStoreRecord(scenario, site.index), speaker: site.speaker }
    // On record before it exists, so that a crash cannot leave a store that nobody knows of.
    journal.stores.put(record)
    await backend.ingesting([], async () => {
      current = { record, store: await openOwnStore(site, record) }
    })
    const opened = current as Opened
    record.sizeBefore = (await listStore(site, opened.store))?.length ?? null
    return opened
  }

  async function write({ record, store }: Opened, sessions: HistorySession[]): Promise<void> {
    for (const session of sessions) {
      const opaque = asSeenBy(site.speaker, opaqueSession(session, record.sessions, site.idPrefix))
      record.ingestMs += (await backend.write('add', (call) => store.add(opaque, call))).durationMs
      record.sessions++
      record.turns += session.turns.length
      // An adapter in this process must not hold up the replies that are coming in.
      await setImmediate()
    }
    if (store.flush)
      record.ingestMs += (await backend.write('flush', (call) => store.flush?.(call))).durationMs
    const startMs = performance.now()
    await backend.waitUntilReady(store)
    record.ingestMs += performance.now() - startMs
  }

  async function ingestStep(opened: Opened): Promise<void> {
    const { record, store } = opened
    const count = scenario.steps[record.steps]?.sessionCount ?? 0
    const sessions = history.slice(record.sessions, record.sessions + count)
    journal.stores.put(Object.assign(record, { status: 'filling' }))
    // A store that works in the background may retry a model call at any time before it is ready.
    const isDeferred = (store.flush || store.ready) && sessions.length > 0
    for (const batch of isDeferred ? [sessions] : sessions.map((session) => [session])) {
      const { isReplayed } = await backend.ingesting(batch, () => write(opened, batch))
      if (isReplayed) record.replayed = true
    }
    record.ingestMs = Math.round(record.ingestMs)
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
      if (spoilt) await clearOwnStore(site, spoilt.record, spoilt.store)
      throw error
    }
  }

  /** A refusal is met with time instead of a try, unless starting again is billed again. */
  function fillWithRetries(stepIndex: number): Promise<Opened> {
    // Each new start may be billed again.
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
      const stored = isListDue(stepIndex, record.turns) ? await listStore(site, store) : null
      journal.stores.put(Object.assign(record, { sizeAfter: stored?.length ?? null }))
      return { store, stored, sessionCount: record.sessions }
    },
    async release(isDone) {
      if (!current) return
      const isKept = keepsStores(settings) || (persistent && !isDone)
      await (isKept
        ? backend.close(current.store)
        : clearOwnStore(site, current.record, current.store))
    },
  }
}

function unlessFatal(error: unknown): undefined {
  if (toCallError(error).kind === 'fatal') throw error
  return undefined
}
