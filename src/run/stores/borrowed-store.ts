import { resolve } from 'node:path'
import { type Case, sessionsThrough } from '../../benchmark/cases.ts'
import type { Store } from '../../contract/adapter.ts'
import type { Manifest, Reuse } from '../../contract/manifest.ts'
import type { StoreRecord } from '../../contract/record.ts'
import { readManifest, readStores } from '../../results/run-folder.ts'
import { groupBy } from '../../support/collections.ts'
import { UserError } from '../../support/errors.ts'
import { hashOf } from '../../support/hash.ts'
import { checkSameData } from '../plan/replay.ts'
import type { Setup } from '../plan/setup.ts'
import { openStore } from './scope.ts'
import { hasItsData, listStore, type Site, type StoreKeeper } from './site.ts'

const INGEST_AGAIN =
  'Ingest again with MEMTRIAL_UNTIL=ingest, and name that run in MEMTRIAL_STORES.'

export interface BorrowedStores {
  folder: string
  manifest: Manifest
  byScenario: Map<string, StoreRecord[]>
}

/** The stores of the run that `MEMTRIAL_STORES` names, if they can answer these cases. */
export function borrowStores(
  { settings, dataset }: Setup,
  adapterName: string,
  cases: readonly Case[],
): BorrowedStores | undefined {
  if (settings.stores === 'clear' || settings.stores === 'keep') return undefined
  const folder = resolve(settings.root, settings.stores)
  const manifest = readManifest(folder)
  checkSameData({ folder, manifest }, dataset)
  if (manifest.adapter.name !== adapterName) {
    throw new UserError(
      `The stores of ${folder} belong to another adapter. Set MEMTRIAL_ADAPTER=${manifest.adapter.source}.`,
    )
  }
  const ready = readStores(folder).filter(({ status }) => status === 'ready')
  const byScenario = groupBy(ready, ({ scenario }) => scenario)
  for (const { id, scenario, stepIndex } of cases) {
    const record = byScenario.get(scenario.id)?.at(-1)
    if (!record) throw new UserError(`${folder} kept no store for ${scenario.id}. ${INGEST_AGAIN}`)
    const visible = sessionsThrough(scenario, stepIndex)
    if (record.sessions === visible) continue
    throw new UserError(
      `${id} must see the first ${visible} sessions, but the store in ${folder} holds ${record.sessions}. ` +
        'Questions that are asked between sessions need their own ingestion: unset MEMTRIAL_STORES.',
    )
  }
  return { folder, manifest, byScenario }
}

/** Tells the verdict whose ingestion the scores speak of. */
export function describeReuse({ manifest: then }: BorrowedStores, now: Manifest): Reuse {
  const reuse = { run: then.run, stage: 'ingest' } as const
  if (then.codeHash !== now.codeHash) return { ...reuse, filledBy: 'other-code' }
  const settingsOf = ({ adapter, environmentHash }: Manifest): string =>
    hashOf([adapter.source, adapter.version, adapter.options, environmentHash])
  return { ...reuse, filledBy: settingsOf(then) === settingsOf(now) ? 'same' : 'other-settings' }
}

/** Searches an earlier run's store, and never writes or clears it. */
export function createBorrowedKeeper(
  site: Site,
  { folder, byScenario }: BorrowedStores,
): StoreKeeper {
  const kept = byScenario.get(site.scenario.id)?.findLast(({ speaker }) => speaker === site.speaker)
  if (!kept) {
    const whose = site.speaker ? `${site.speaker}'s own store` : 'a shared store'
    throw new UserError(`${folder} did not keep ${whose} for ${site.scenario.id}. ${INGEST_AGAIN}`)
  }
  const record = structuredClone(kept)
  let store: Store | undefined
  return {
    async through() {
      store ??= await openStore(site.backend, record, { how: 'read', keptIn: folder, save() {} })
      if (await hasItsData(site, store, record))
        return { store, stored: await listStore(site, store), sessionCount: record.sessions }
      throw new UserError(
        `The store that ${folder} kept for ${record.scenario} has lost its data, or the adapter keeps none between processes. ${INGEST_AGAIN}`,
      )
    },
    async release() {
      if (store) await site.backend.close(store)
    },
  }
}
