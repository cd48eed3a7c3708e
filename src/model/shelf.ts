import { sha256 } from '../support/hash.ts'
import type { Entry, ReplyCache } from './cache.ts'
import type { Reply } from './reply.ts'
import { isSameModel, type Served, type ServedModel } from './served-model.ts'

/** The cache as one run of one model sees it. */
export interface Shelf {
  /** The stored reply of the model that is served now. */
  find(key: string): Promise<Entry | undefined>
  keep(key: string, reply: Reply): void
  /** Whether a refresh that left out some of this run's cases wrote the entry. */
  wasPicked(entry: Entry): boolean
}

export function createShelf(
  cache: ReplyCache,
  served: ServedModel,
  cases: readonly string[],
  onOtherModel: (now: Served) => void,
): Shelf {
  const picked = new Map<string, boolean>()
  let selection: string | undefined

  /** Where a reply goes when another model takes its key, so that swapping back costs nothing. */
  const keyAside = (key: string, { model, weights }: Served): string =>
    sha256(JSON.stringify([key, model, weights]))

  return {
    async find(key) {
      const entry = cache.mode === 'use' ? cache.get(key) : undefined
      if (!entry || (await served.gave(entry))) return entry
      const now = served.current as Served
      onOtherModel(now)
      return cache.get(keyAside(key, now))
    },
    keep(key, reply) {
      const held = cache.get(key)
      const isOtherModel = held && !isSameModel(held, reply)
      if (isOtherModel) cache.set(keyAside(key, held), held)
      const earlier = isOtherModel ? cache.get(keyAside(key, reply)) : held
      const isReplacing = earlier && cache.mode === 'refresh'
      if (isReplacing) selection ??= cache.saveSelection(cases)
      cache.set(key, { ...reply, checked: true, refresh: isReplacing ? selection : undefined })
    },
    wasPicked({ refresh }) {
      if (!refresh) return false
      if (!picked.has(refresh)) {
        const refreshed = new Set(cache.readSelection(refresh))
        picked.set(refresh, !cases.every((id) => refreshed.has(id)))
      }
      return picked.get(refresh) === true
    },
  }
}
