import { join } from 'node:path'
import { loadAdapter } from '../adapter/load.ts'
import { type Case, findScenarios } from '../benchmark/cases.ts'
import { createLimiter } from '../calls/limiter.ts'
import { type AdapterEntry, adapterEntries, adapterPath } from '../config/adapters.ts'
import type { Adapter } from '../contract/adapter.ts'
import type { CaseRecord } from '../contract/record.ts'
import type { Gateway } from '../model/gateway.ts'
import { claimRun } from '../results/claim.ts'
import { type Journal, openJournal } from '../results/journal.ts'
import { groupBy } from '../support/collections.ts'
import { writeAtomically } from '../support/disk.ts'
import type { ImportModule } from '../support/package.ts'
import { formatCount } from '../support/terminal-text.ts'
import { createEmptyGuard, GUARDED_SEARCHES } from './cases/empty-guard.ts'
import { createBackendBreakers } from './cases/first-failures.ts'
import { createModels, revokeFlawed } from './cases/models.ts'
import { isSearched } from './cases/record.ts'
import { isGuarded } from './cases/scenario.ts'
import { createSchedule } from './cases/schedule.ts'
import { seedFromReplay, seedRecords } from './cases/seed.ts'
import type { RunContext } from './context.ts'
import { type CodeState, readCodeState } from './plan/code-state.ts'
import { hashEnvironment } from './plan/environment.ts'
import { describeEstimate, estimateRun } from './plan/estimate.ts'
import { type AdapterInfo, buildManifest, describeAdapter, folderName } from './plan/manifest.ts'
import { preflight } from './plan/preflight.ts'
import type { Setup } from './plan/setup.ts'
import { type Backend, createBackend } from './stores/backend.ts'
import { borrowStores, describeReuse } from './stores/borrowed-stores.ts'
import { clearFinished } from './stores/store-access.ts'

export interface RunOptions {
  setup: Setup
  cases: Case[]
  /** Left out for a replay, which needs no backend. */
  entry?: AdapterEntry
  shared: Gateway
  shard?: { index: number; count: number }
  /** The process that will write the reports, and so holds the folder's lock. */
  pid: number
  importModule?: ImportModule
  /** The files that have been imported so far, also by an alias. */
  loadedModules(): string[]
  onCode(code: CodeState): void
  /** Told of the folder before anything is written that a crash could leave unreported. */
  onFolder(folder: string): void
}

export interface ActiveRun {
  folder: string
  run(item: Case): Promise<CaseRecord>
  /** Waits for the calls in flight, and lets go of the backend and the files. */
  close(): Promise<void>
}

/** Starts or resumes the run of the selected cases on one adapter. */
export async function startRun(options: RunOptions): Promise<ActiveRun> {
  const { setup, entry, shared, importModule } = options
  const { settings } = setup
  const adapter = entry && (await loadAdapter(entry, { ...settings, importModule }))
  const backend = adapter && createBackend(adapter, settings, shared.stop, shared.log)
  const closeBackend = async (): Promise<void> => {
    await backend?.close(backend.adapter)
  }
  try {
    const run = await open(options, adapter, backend)
    return { ...run, close: () => run.close().finally(closeBackend) }
  } catch (error) {
    await closeBackend()
    throw error
  }
}

async function open(
  options: RunOptions,
  adapter: Adapter | undefined,
  backend: Backend | undefined,
): Promise<ActiveRun> {
  const { setup, cases, entry, shared, shard } = options
  const { settings, replay } = setup
  const { stop, log } = shared
  const info = (
    entry && adapter ? describeAdapter(entry, adapter, setup) : replay?.manifest.adapter
  ) as AdapterInfo
  const code = await readCodeState(settings, {
    modules: entry ? [adapterPath(entry.name, settings.root), ...options.loadedModules()] : [],
    sources: adapter?.sources ?? [],
  })
  options.onCode(code)
  const environmentHash = entry && (await hashEnvironment(entry, settings, options.importModule))
  const wanted = buildManifest(setup, info, cases, {
    codeHash: code.codeHash,
    git: code.git,
    environmentHash,
  })
  if (settings.run && adapterEntries(settings).length > 1)
    wanted.run += `-${folderName(info.label)}`
  if (shard) wanted.run += `-shard-${shard.index}-of-${shard.count}`
  const borrowed = adapter && borrowStores(setup, adapter.name, cases)
  if (borrowed) wanted.reused = describeReuse(borrowed, wanted)
  const restarted = findScenarios(setup.dataset.scenarios, settings.restart ?? [])
  preflight(setup, wanted, cases, shard !== undefined)

  const { folder } = claimRun(wanted, settings, options.pid, log)
  const journal = openJournal(folder, stop)
  const isResumed = cases.some(({ id }) => journal.records.has(id))
  const fresh = cases.filter(
    ({ id, scenario }) => !journal.records.has(id) || restarted.has(scenario),
  )
  if (replay) seedFromReplay(journal, folder, fresh, replay)
  seedRecords(journal, replay ? fresh.filter(({ id }) => !journal.records.has(id)) : fresh)
  options.onFolder(folder)
  const models = createModels(options, journal)
  if (isResumed) await revokeFlawed({ journal, models }, cases)

  const { unfinished, unsearched, hasHits } = isResumed
    ? progressOf(journal, cases)
    : { unfinished: cases, unsearched: cases, hasHits: false }
  log.info(
    `${setup.benchmark.title} (${setup.split}) on ${info.label}: ${formatCount(cases.length)} cases.`,
  )
  if (isResumed) log.info(`Resuming ${folder}: ${formatCount(unfinished.length)} are left.`)
  log.info(describeEstimate(estimateRun(setup, info.traits, unfinished), settings.budget))

  const isExempt = hasHits || settings.allowEmptySearches || info.traits.reference !== undefined
  const storesLeft = [...journal.stores.values()].filter(({ status }) => status !== 'cleared')
  const context: RunContext = {
    setup,
    settings,
    folder,
    journal,
    models,
    residency: createLimiter(settings.residentScenarios),
    admission: createLimiter(
      Math.max(2 * settings.concurrency, settings.adapterConcurrency ?? 0, GUARDED_SEARCHES),
    ),
    emptyGuard: createEmptyGuard(isExempt ? 0 : unsearched.filter(isGuarded).length, stop),
    breakers: createBackendBreakers(journal, stop),
    storesLeft: groupBy(storesLeft, (store) => store.scenario),
    borrowed,
    stop,
    log,
  }
  const schedule = createSchedule(context, backend, { unsearched, restarted })
  return {
    folder,
    run: schedule.run,
    async close() {
      await schedule.drain()
      if (backend) await clearFinished(context, backend, unsearched)
      try {
        if (Object.values(models).some((model) => model?.hasFoundCut()))
          await revokeFlawed(context, cases)
        writeArtifacts(context, cases)
      } finally {
        journal.close()
      }
    },
  }
}

function progressOf(
  journal: Journal,
  cases: Case[],
): { unfinished: Case[]; unsearched: Case[]; hasHits: boolean } {
  const progress = { unfinished: [] as Case[], unsearched: [] as Case[], hasHits: false }
  for (const item of cases) {
    const record = journal.records.get(item.id) as CaseRecord
    progress.hasHits ||= Boolean(record.memoryCount)
    if (record.status === 'scored') continue
    progress.unfinished.push(item)
    if (!isSearched(record)) progress.unsearched.push(item)
  }
  return progress
}

function writeArtifacts({ setup, journal, folder }: RunContext, cases: Case[]): void {
  function* records(): Generator<CaseRecord> {
    for (const { id } of cases) yield journal.records.get(id) as CaseRecord
  }
  for (const [name, content] of Object.entries(setup.benchmark.artifacts?.(records()) ?? {})) {
    writeAtomically(join(folder, name), content)
  }
}
