import type { Case } from '../../benchmark/cases.ts'
import type { Store } from '../../contract/adapter.ts'
import type { StoreRecord } from '../../contract/record.ts'
import { messageOf } from '../../support/errors.ts'
import type { RunContext } from '../context.ts'
import type { Backend } from './backend.ts'
import { openStore, scopeOf } from './scope.ts'

export interface Opened {
  record: StoreRecord
  store: Store
}

/** Opens and clears a run's own stores, and keeps their records up to date. */
export interface StoreAccess {
  /** The stores are to outlive the run. */
  keeps: boolean
  open(record: StoreRecord, how: 'write' | 'tidy'): Promise<Opened>
  /** Also closes it. A failure costs no result: the store stays on record for `memtrial clear`. */
  clear(record: StoreRecord, store?: Store): Promise<void>
}

export function storeAccess(context: RunContext, backend: Backend): StoreAccess {
  const { settings, journal, folder, log } = context
  const keeps = settings.stores === 'keep' || settings.until === 'ingest'

  const open: StoreAccess['open'] = async (record, how) => {
    const save = (): void => journal.stores.put(record)
    const scope = scopeOf(record, { save, keptIn: keeps ? folder : undefined })
    return { record, store: await openStore(backend, scope, how) }
  }

  const clear: StoreAccess['clear'] = async (record, store) => {
    let opened = store
    try {
      opened ??= (await open(record, 'tidy')).store
      if (!opened.clear) return
      await backend.tidy('clear', (call) => opened?.clear?.(call))
      journal.stores.put({ ...record, status: 'cleared' })
    } catch (error) {
      log.once(`A store was not cleared. ${messageOf(error)} Run: memtrial clear ${folder}`)
    } finally {
      if (opened) await backend.close(opened)
    }
  }

  return { keeps, open, clear }
}

/** A crash between a scenario's last search and its clearing leaves a store that no case visits. */
export async function clearFinished(
  context: RunContext,
  backend: Backend,
  unsearched: Case[],
): Promise<void> {
  const { keeps, clear } = storeAccess(context, backend)
  if (keeps) return
  const needed = new Set(unsearched.map(({ scenario }) => scenario.id))
  const finished = [...context.storesLeft.values()]
    .flat()
    .filter(({ scenario }) => !needed.has(scenario))
  await Promise.all(finished.map((record) => clear(record)))
}
