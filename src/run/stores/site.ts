import type { Case } from '../../benchmark/cases.ts'
import type { Breaker, Stop } from '../../calls/stop.ts'
import type { Memory, Store } from '../../contract/adapter.ts'
import type { HistorySession, Scenario } from '../../contract/benchmark.ts'
import type { StoreRecord } from '../../contract/record.ts'
import type { Journal } from '../../results/journal.ts'
import { messageOf } from '../../support/errors.ts'
import type { Log } from '../../support/log.ts'
import { declarePublic } from '../../support/redact.ts'
import { withSpeaker } from '../../text/render.ts'
import type { Setup } from '../plan/setup.ts'
import type { Backend } from './backend.ts'
import { createHitReader, type HitReader } from './hits.ts'
import { idPrefixOf } from './opaque.ts'

// Beyond this, the report's conversation browser would leave a history out anyway.
const MAX_KEPT_CHARACTERS = 2_000_000
const PROBE_CHARACTERS = 200

/** What all the stores of a run share. */
export interface StoreServices {
  setup: Setup
  backend: Backend
  breakers: Record<'ingest' | 'search', Breaker>
  journal: Journal
  stop: Stop
  log: Log
}

/** One scenario while it is in flight. */
export interface Site extends StoreServices, HitReader {
  scenario: Scenario
  index: number
  history: HistorySession[]
  idPrefix: string
  /** Whose store this is about, where each speaker has one. */
  speaker?: string
}

export interface ReadyStore {
  store: Store
  /** Everything in it, where the adapter can tell. */
  stored: Memory[] | null
  sessionCount: number
}

/** Looks after one scenario's store. */
export interface StoreKeeper {
  /** The store with exactly the sessions that a step's questions may see. Steps only go forward. */
  through(stepIndex: number): Promise<ReadyStore>
  /** `isDone`: no later attempt at this run will search it. */
  release(isDone: boolean): Promise<void>
}

export async function openSite(
  services: StoreServices,
  { scenario, scenarioIndex: index }: Case,
): Promise<Site> {
  const { stop, setup, journal } = services
  stop.check()
  const history = await scenario.sessions()
  declarePublic(() => history.flatMap(({ turns }) => turns.map(withSpeaker)))
  const isKept =
    (setup.settings.reportConversations ?? setup.dataset.shareable) &&
    scenario.characters <= MAX_KEPT_CHARACTERS
  if (isKept && !journal.conversations.has(scenario.id))
    journal.conversations.put({ scenario: scenario.id, sessions: history })
  const idPrefix = idPrefixOf(setup.benchmark.name, scenario.id)
  const reader = createHitReader(history, idPrefix, scenario.isForeign)
  return { ...services, ...reader, scenario, index, history, idPrefix }
}

/** The store's content, or `null`. A failed list costs a diagnosis, never a score. */
export async function listStore(site: Site, store: Store): Promise<Memory[] | null> {
  if (!store.list) return null
  try {
    const { value } = await site.backend.read('list', (call) => store.list?.(call))
    return site.readList(value)
  } catch (error) {
    site.stop.check()
    site.log.once(`${messageOf(error)} The store's size is unknown.`)
    return null
  }
}

/** Whether a store that was filled earlier has kept its data, as far as can be told. */
export async function hasItsData(site: Site, store: Store, record: StoreRecord): Promise<boolean> {
  const { backend, history, setup } = site
  const stored = await listStore(site, store)
  if (stored && record.sizeAfter !== null) {
    const mayBeEmpty = backend.adapter.traits?.reference !== undefined
    return stored.length >= record.sizeAfter && (stored.length > 0 || mayBeEmpty)
  }
  for (const position of new Set([record.sessions - 1, Math.floor(record.sessions / 2), 0])) {
    const [longest] =
      history[position]?.turns.toSorted((a, b) => b.text.length - a.text.length) ?? []
    if (!longest) continue
    const query = { text: longest.text.slice(0, PROBE_CHARACTERS), topK: setup.settings.topK }
    const { value } = await backend.read('search', (call) => store.search(query, call))
    if (site.readHits(value, 'search').memories.length > 0) return true
  }
  return false
}
