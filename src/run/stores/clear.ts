import { join } from 'node:path'
import { loadAdapter } from '../../adapter/load.ts'
import { createStop } from '../../calls/stop.ts'
import { adapterEntries } from '../../config/adapters.ts'
import type { AdapterChoice, Settings } from '../../config/schema.ts'
import { importFromProject } from '../../config/vite.ts'
import type { Manifest } from '../../contract/manifest.ts'
import type { StoreRecord } from '../../contract/record.ts'
import { openLedger } from '../../results/ledger.ts'
import { FILES } from '../../results/run-folder.ts'
import { messageOf, UserError } from '../../support/errors.ts'
import { createLog } from '../../support/log.ts'
import { REDACTED } from '../../support/redact.ts'
import { createBackend } from './backend.ts'
import { openStore } from './scope.ts'

/** Deletes stores that a run made and marks them as cleared. Gives the failures' messages. */
export async function clearStores(
  folder: string,
  manifest: Manifest,
  stores: StoreRecord[],
  settings: Settings,
): Promise<string[]> {
  const adapter = await loadAdapter(choiceOf(manifest, settings), {
    ...settings,
    importModule: importFromProject,
  })
  const backend = createBackend(adapter, settings, createStop(), createLog(settings))
  const ledger = openLedger<StoreRecord>(join(folder, FILES.stores), (store) => store.id)

  async function clear(record: StoreRecord): Promise<void> {
    const save = (): void => ledger.put(record)
    const store = await openStore(backend, record, { how: 'tidy', keptIn: folder, save })
    try {
      if (!store.clear)
        throw new UserError(
          `The adapter ${adapter.name} has no clear method. Delete these scopes in the backend itself.`,
        )
      await backend.tidy('clear', (call) => store.clear?.(call))
      ledger.put(Object.assign(record, { status: 'cleared' }))
    } finally {
      await backend.close(store)
    }
  }

  const outcomes = await Promise.allSettled(stores.map(clear))
  ledger.close()
  await backend.close(adapter)
  const failures = outcomes.filter((outcome) => outcome.status === 'rejected')
  return [...new Set(failures.map(({ reason }) => messageOf(reason)))]
}

/** The run's own adapter and options. Its manifest holds no secret, so those come from today's settings. */
function choiceOf({ adapter }: Manifest, settings: Settings): AdapterChoice {
  const today =
    adapterEntries(settings).find(({ label }) => label === adapter.label)?.options ??
    settings.adapterOptions
  const options = Object.entries(adapter.options).flatMap(([name, value]) => {
    if (!JSON.stringify(value).includes(REDACTED)) return [[name, value]]
    return name in today ? [[name, today[name]]] : []
  })
  return { name: adapter.source, options: Object.fromEntries(options) }
}
