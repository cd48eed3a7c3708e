import type { Memory, Store } from '../../contract/adapter.ts'
import type { StoreRecord } from '../../contract/record.ts'
import { messageOf } from '../../support/errors.ts'
import type { Site } from './site.ts'

const PROBE_CHARACTERS = 200

/** The store's content, or `null`. A failed list costs a diagnosis, never a score. */
export async function listStore(
  { backend, readHits, context }: Site,
  store: Store,
): Promise<Memory[] | null> {
  if (!store.list) return null
  try {
    const { value } = await backend.read('list', (call) => store.list?.(call))
    return readHits(value, 'list').memories
  } catch (error) {
    context.stop.check()
    context.log.once(`${messageOf(error)} The store's size is unknown.`)
    return null
  }
}

/** Whether a store that was filled earlier has kept its data, as far as can be told. */
export async function holdsItsData(
  site: Site,
  store: Store,
  record: StoreRecord,
): Promise<boolean> {
  const stored = await listStore(site, store)
  if (stored && record.sizeAfter !== null) {
    return (
      stored.length >= record.sizeAfter &&
      (stored.length > 0 || site.backend.adapter.traits?.reference !== undefined)
    )
  }
  for (const position of new Set([record.sessions - 1, Math.floor(record.sessions / 2), 0])) {
    const [longest] =
      site.history[position]?.turns.toSorted((a, b) => b.text.length - a.text.length) ?? []
    if (!longest) continue
    const query = {
      text: longest.text.slice(0, PROBE_CHARACTERS),
      topK: site.context.settings.topK,
    }
    const { value } = await site.backend.read('search', (call) => store.search(query, call))
    if (site.readHits(value, 'search').memories.length > 0) return true
  }
  return false
}
