import { join, resolve } from 'node:path'
import type { Command } from 'commander'
import { counted } from '../../reporters/text/plain.ts'
import { paragraph, screen, terminalTable } from '../../reporters/text/terminal.ts'
import { loadSettings } from '../../src/config/project.ts'
import type { StoreRecord } from '../../src/contract/record.ts'
import { isLocked } from '../../src/results/lock.ts'
import { FILES, readManifest, readStores } from '../../src/results/run-folder.ts'
import { clearStores } from '../../src/run/stores/clear.ts'
import { UserError } from '../../src/support/errors.ts'
import { inertJson } from '../../src/support/terminal-text.ts'

export function register(program: Command): void {
  program
    .command('clear')
    .description('list the stores that a run left in its backend, and with --yes delete them')
    .argument('<run>', 'a run folder')
    .option('--yes', 'delete them')
    .option('--json', 'print JSON')
    .action(async (run: string, { yes, json }: { yes?: boolean; json?: boolean }) => {
      const folder = resolve(run)
      const manifest = readManifest(folder)
      const stores = readStores(folder).filter(({ status }) => status !== 'cleared')
      if (yes && isLocked(folder))
        throw new UserError(`The run in ${folder} is still going. Wait for it, or stop it.`)
      const deletes = yes === true && stores.length > 0
      const failures = deletes
        ? await clearStores(folder, manifest, stores, await loadSettings(manifest.benchmark.name))
        : []

      const adapter = manifest.adapter.label
      const shown = stores.map(({ id, scenario, status, sessions, sizeAfter }) => ({
        id,
        scenario,
        status,
        sessions,
        sizeAfter,
      }))
      console.log(
        json ? inertJson({ adapter, stores: shown }, 2) : format(adapter, stores, deletes),
      )
      if (failures.length === 0) return
      throw new UserError(
        `Not all were deleted; ${join(run, FILES.stores)} keeps them on record.\n${failures.join('\n')}`,
      )
    })
}

function format(adapter: string, stores: StoreRecord[], hasDeleted: boolean): string {
  if (stores.length === 0) return screen([paragraph(`This run left nothing in ${adapter}.`)])
  const rows = stores.map(({ id, scenario, status, sessions }) => [
    id,
    scenario,
    status,
    String(sessions),
  ])
  const cleared = stores.filter(({ status }) => status === 'cleared').length
  const outcome = hasDeleted
    ? `Deleted ${cleared} of ${counted(stores.length, 'store')} in ${adapter}.`
    : `This run left ${counted(stores.length, 'store')} in ${adapter}. Nothing was deleted: add --yes.`
  return screen([
    terminalTable({ head: ['Scope', 'Scenario', 'State', 'Sessions'], rows, textColumns: 3 }),
    paragraph(outcome),
  ])
}
