import { randomBytes } from 'node:crypto'
import { join } from 'node:path'
import type { Settings } from '../../config/schema.ts'
import type { Scope, Store } from '../../contract/adapter.ts'
import type { Scenario } from '../../contract/benchmark.ts'
import type { StoreRecord } from '../../contract/record.ts'
import { messageOf, UserError } from '../../support/errors.ts'
import type { Backend } from './backend.ts'
import { createScopeState } from './scope-state.ts'
import type { StoreServices } from './site.ts'

export function newStoreRecord({ id, speakers }: Scenario, index: number): StoreRecord {
  return {
    id: `mt-${randomBytes(6).toString('hex')}-${index}`,
    scenario: id,
    index,
    speakers,
    state: {},
    status: 'filling',
    steps: 0,
    sessions: 0,
    turns: 0,
    ingestMs: 0,
    sizeBefore: null,
    sizeAfter: null,
  }
}

interface OpenOptions {
  how: 'write' | 'read' | 'tidy'
  /** Called when the adapter has changed the scope's state. */
  save(): void
  /** The run folder that keeps in-process stores, if they are kept. */
  keptIn?: string
}

export async function openStore(
  backend: Backend,
  { id, index, speakers, state }: StoreRecord,
  { how, save, keptIn }: OpenOptions,
): Promise<Store> {
  const scope: Scope = { id, index, speakers, state: createScopeState(state, save) }
  if (keptIn) scope.keepIn = join(keptIn, 'stores', id)
  const { value: store } = await backend[how]('open', (call) => backend.adapter.open(scope, call))
  if (typeof store?.add === 'function' && typeof store.search === 'function') return store
  throw new UserError(
    `The adapter ${backend.adapter.name} must return an object with add and search from open.`,
  )
}

/** Whether the stores are to outlive the run. */
export function keepsStores({ stores, until }: Settings): boolean {
  return stores === 'keep' || until === 'ingest'
}

export function openOwnStore(
  { backend, journal, setup }: StoreServices,
  record: StoreRecord,
  how: OpenOptions['how'] = 'write',
): Promise<Store> {
  const keptIn = keepsStores(setup.settings) ? journal.folder : undefined
  return openStore(backend, record, { how, keptIn, save: () => journal.stores.put(record) })
}

/** Also closes it. A failure costs no result: the store stays on record for `memtrial clear`. */
export async function clearOwnStore(
  services: StoreServices,
  record: StoreRecord,
  opened?: Store,
): Promise<void> {
  const { backend, journal, log } = services
  let store = opened
  try {
    store ??= await openOwnStore(services, record, 'tidy')
    if (!store.clear) return
    await backend.tidy('clear', (call) => store?.clear?.(call))
    journal.stores.put({ ...record, status: 'cleared' })
  } catch (error) {
    log.once(`A store was not cleared. ${messageOf(error)} Run: memtrial clear ${journal.folder}`)
  } finally {
    if (store) await backend.close(store)
  }
}
