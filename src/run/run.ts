import { join } from 'node:path'
import { loadAdapter } from '../adapter/load.ts'
import { checkGate } from '../analysis/gate/gate.ts'
import { gateSettingsOf } from '../analysis/gate/settings.ts'
import { type Case, findScenarios } from '../benchmark/cases.ts'
import { createLimiter } from '../calls/limiter.ts'
import { createTurnstile } from '../calls/turns.ts'
import { type AdapterEntry, adapterEntries, adapterPath } from '../config/adapters.ts'
import type { Adapter } from '../contract/adapter.ts'
import type { Manifest } from '../contract/manifest.ts'
import type { CaseRecord } from '../contract/record.ts'
import type { Gateway } from '../model/gateway.ts'
import { startProxy } from '../model/proxy/proxy.ts'
import { claimRun } from '../results/claim.ts'
import { type Journal, openJournal } from '../results/journal.ts'
import { createSpendLog, type SpendLog } from '../results/usage.ts'
import { groupBy } from '../support/collections.ts'
import { writeAtomically } from '../support/disk.ts'
import type { ImportModule } from '../support/package.ts'
import { formatCount } from '../support/terminal-text.ts'
import { type CaseServices, runCase } from './cases/case.ts'
import { breakerOver, createEmptyGuard, GUARDED_SEARCHES } from './cases/guards.ts'
import { createModels } from './cases/models.ts'
import { isSearched, seedRecords } from './cases/record.ts'
import { type CodeState, hashEnvironment, readCodeState } from './plan/code-state.ts'
import { checkPaidIngest, describeEstimate, estimateRun } from './plan/estimate.ts'
import { type AdapterInfo, buildManifest, describeAdapter, folderName } from './plan/manifest.ts'
import type { Setup } from './plan/setup.ts'
import { type Backend, createBackend } from './stores/backend.ts'
import { borrowStores, describeReuse } from './stores/borrowed-store.ts'
import { createStorePool, type StorePool } from './stores/lease.ts'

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
  const spend = createSpendLog(shared.stop)
  // Before the adapter, which reads its providers' addresses as it loads.
  const proxy = entry && startProxy(shared, [setup.benchmark.name, entry.label], spend.add)
  let backend: Backend | undefined
  async function closeBackend(): Promise<void> {
    await backend?.close(backend.adapter)
    await proxy?.close()
  }
  try {
    const adapter = entry && (await loadAdapter(entry, { ...settings, importModule }))
    backend = adapter && createBackend(adapter, settings, shared.stop, shared.log, proxy)
    const run = await open(options, backend, { spend, isMetered: proxy?.isChosen ?? false })
    return { ...run, close: () => run.close().finally(closeBackend) }
  } catch (error) {
    await closeBackend()
    throw error
  }
}

async function open(
  options: RunOptions,
  backend: Backend | undefined,
  { spend, isMetered }: { spend: SpendLog; isMetered: boolean },
): Promise<ActiveRun> {
  const { setup, cases, shared, shard } = options
  const { settings } = setup
  const { stop, log } = shared
  const wanted = await describeRun(options, backend?.adapter)
  const { label, traits } = wanted.adapter
  const borrowed = backend && borrowStores(setup, backend.adapter.name, cases)
  if (borrowed) wanted.reused = describeReuse(borrowed, wanted)
  const restarted = findScenarios(setup.dataset.scenarios, settings.restart ?? [])
  const questions = cases.map(({ question }) => question)
  if (!shard) checkGate(wanted, gateSettingsOf(settings), questions)
  if (!isMetered) checkPaidIngest(setup, wanted.adapter, cases)

  const { folder } = claimRun(wanted, settings, options.pid, log)
  const journal = openJournal(folder, stop)
  spend.keepIn(folder)
  const isResumed = cases.some(({ id }) => journal.records.has(id))
  // The run that a replay starts from may have made up its missing searches since.
  const lacksHits = (id: string): boolean =>
    setup.replay !== undefined && !isSearched(journal.records.get(id) as CaseRecord)
  const fresh = cases.filter(
    ({ id, scenario }) => !journal.records.has(id) || restarted.has(scenario) || lacksHits(id),
  )
  seedRecords(journal, fresh, setup.replay)
  options.onFolder(folder)
  const models = createModels(options, shared, journal, spend)
  await models.reviewJournal()

  const { unfinished, unsearched, hasHits } = isResumed
    ? progressOf(journal, cases)
    : { unfinished: cases, unsearched: cases, hasHits: false }
  log.info(
    `${setup.benchmark.title} (${setup.split}) on ${label}: ${formatCount(cases.length)} cases.`,
  )
  if (isResumed) log.info(`Resuming ${folder}: ${formatCount(unfinished.length)} are left.`)
  log.info(describeEstimate(estimateRun(setup, traits, unfinished), settings.budget))

  const breakers = {
    ingest: breakerOver(journal.stores, ({ steps }) => steps > 0, stop),
    search: breakerOver(journal.records, isSearched, stop),
  }
  const stores =
    backend &&
    createStorePool(
      { setup, backend, breakers, journal, stop, log },
      { cases: unsearched, restarted, borrowed },
    )
  const isExempt = hasHits || settings.allowEmptySearches || traits.reference !== undefined
  const emptyGuard = createEmptyGuard(isExempt ? [] : unsearched, stop)
  const admission = createLimiter(
    Math.max(2 * settings.concurrency, settings.adapterConcurrency ?? 0, GUARDED_SEARCHES),
  )
  const takeTurn = createTurnstile()
  const admit: CaseServices['admit'] = async (item) => {
    const leave = await admission.acquire()
    await takeTurn()
    models.forgetFlaw(item)
    return leave
  }
  const services = { setup, journal, models, admit, emptyGuard, stop }
  const { run, drain } = createSchedule(services, stores, unsearched)
  return {
    folder,
    run,
    async close() {
      try {
        await drain()
        await stores?.close()
        writeArtifacts(setup, journal, cases)
      } finally {
        journal.close()
      }
    },
  }
}

async function describeRun(options: RunOptions, adapter: Adapter | undefined): Promise<Manifest> {
  const { setup, cases, entry, shard } = options
  const { settings, replay } = setup
  const info = (
    entry && adapter ? describeAdapter(entry, adapter, setup) : replay?.manifest.adapter
  ) as AdapterInfo
  const code = await readCodeState(settings, {
    modules: entry ? [adapterPath(entry.name, settings.root), ...options.loadedModules()] : [],
    sources: adapter?.sources ?? [],
  })
  options.onCode(code)
  const { codeHash, git } = code
  const environmentHash = entry && (await hashEnvironment(entry, settings, options.importModule))
  const manifest = buildManifest(setup, info, cases, { codeHash, git, environmentHash })
  if (settings.run && adapterEntries(settings).length > 1)
    manifest.run += `-${folderName(info.label)}`
  if (settings.repeat) manifest.run += `-repeat-${settings.repeat}`
  if (shard) manifest.run += `-shard-${shard.index}-of-${shard.count}`
  return manifest
}

/**
 * The cases that share a store start together. Vitest may never ask for some of them, as after a
 * failed hook, and the later steps must not wait for those for ever.
 */
function createSchedule(
  services: CaseServices,
  stores: StorePool | undefined,
  unsearched: Case[],
): Pick<ActiveRun, 'run'> & { drain(): Promise<unknown> } {
  const unstarted = groupBy(unsearched, (item) => item.scenario)
  const started = new Map<Case, Promise<CaseRecord>>()
  const inFlight = new Set<Promise<CaseRecord>>()

  function track(ending: Promise<CaseRecord>): Promise<CaseRecord> {
    const tracked = ending.finally(() => inFlight.delete(tracked))
    inFlight.add(tracked)
    return tracked
  }

  function run(item: Case): Promise<CaseRecord> {
    const together = unstarted.get(item.scenario)
    unstarted.delete(item.scenario)
    for (const [other, lease] of (together && stores?.lease(together)) ?? [])
      started.set(other, track(runCase(services, other, lease)))
    const ending = started.get(item)
    // A record is large.
    started.delete(item)
    return ending ?? track(runCase(services, item))
  }

  return { run, drain: () => Promise.allSettled(inFlight) }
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

function writeArtifacts(setup: Setup, journal: Journal, cases: Case[]): void {
  function* records(): Generator<CaseRecord> {
    for (const { id } of cases) yield journal.records.get(id) as CaseRecord
  }
  for (const [name, content] of Object.entries(setup.benchmark.artifacts?.(records()) ?? {})) {
    writeAtomically(join(journal.folder, name), content)
  }
}
