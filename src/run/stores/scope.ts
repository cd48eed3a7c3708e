import { randomBytes } from 'node:crypto'
import { join } from 'node:path'
import type { Scope, Store } from '../../contract/adapter.ts'
import type { Scenario } from '../../contract/benchmark.ts'
import type { StoreRecord } from '../../contract/record.ts'
import { UserError } from '../../support/errors.ts'
import type { Backend } from './backend.ts'
import { createScopeState } from './scope-state.ts'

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

export interface ScopeOptions {
  /** Called when the adapter has changed the scope's state. */
  save(): void
  /** The run folder that keeps in-process stores, if they are kept. */
  keptIn?: string
}

export function scopeOf(record: StoreRecord, { save, keptIn }: ScopeOptions): Scope {
  return {
    id: record.id,
    index: record.index,
    speakers: record.speakers,
    state: createScopeState(record.state, save),
    ...(keptIn && { keepIn: join(keptIn, 'stores', record.id) }),
  }
}

export async function openStore(
  backend: Backend,
  scope: Scope,
  how: 'write' | 'read' | 'tidy',
): Promise<Store> {
  const { value: store } = await backend[how]('open', (call) => backend.adapter.open(scope, call))
  if (typeof store?.add === 'function' && typeof store.search === 'function') return store
  throw new UserError(
    `The adapter ${backend.adapter.name} must return an object with add and search from open.`,
  )
}
