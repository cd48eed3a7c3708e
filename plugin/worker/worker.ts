import { existsSync } from 'node:fs'
import { isAbsolute, resolve } from 'node:path'
import { vi } from 'vitest'
import type { Case } from '../../src/benchmark/cases.ts'
import type { Stop } from '../../src/calls/stop.ts'
import { adapterEntries, isBuiltInAdapter } from '../../src/config/adapters.ts'
import { createGateway } from '../../src/model/gateway.ts'
import { digestsOf } from '../../src/run/plan/code-state.ts'
import { isInstalled, isOwnCode } from '../../src/run/plan/imported-code.ts'
import type { Setup } from '../../src/run/plan/setup.ts'
import { type ActiveRun, startRun } from '../../src/run/run.ts'
import { trackDescendants } from '../../src/support/descendants.ts'
import { UserError } from '../../src/support/errors.ts'
import type { Log } from '../../src/support/log.ts'
import { redact } from '../../src/support/redact.ts'
import type { Briefing, FileReport, Parcel } from '../channel.ts'
import { type Mailbox, openMailbox } from '../mailbox.ts'
import { evaluatedModules, SIGNALS } from '../vitest-internals.ts'
import { pack } from './shard.ts'
import { storeKeyOf, withSweptSearches } from './sweep.ts'

const STOP_POLL_MS = 50

export type Worker = Pick<ActiveRun, 'run' | 'close'>

export interface WorkerOptions {
  briefing: Briefing
  setup: Setup
  cases: Case[]
  report: FileReport
  log: Log
}

/** Runs a bench file's selected cases, as one of the runs of a command. */
export async function startWorker({
  briefing,
  setup: given,
  cases,
  report,
  log,
}: WorkerOptions): Promise<Worker> {
  const mailbox = openMailbox(briefing.mailbox)
  const setup = withSweptSearches(given, briefing.label, mailbox)
  const { settings, benchmark, replay } = setup
  const storeKey = storeKeyOf(setup, briefing.label)
  const shared = createGateway(settings, log, mailbox)
  const entry = replay
    ? undefined
    : adapterEntries(settings).find(({ label }) => label === briefing.label)
  if (!replay && !entry) {
    throw new UserError(
      `The bench file of ${benchmark.name} must be named ${benchmark.name}.eval.ts for that benchmark's own settings to apply.`,
    )
  }
  let digests: Parcel['digests']
  const endLeftovers = trackDescendants()
  const run = await startRun({
    setup,
    cases,
    entry,
    shared,
    shard: briefing.shard,
    pid: briefing.pid,
    // Through Vitest, so that TypeScript and aliases work and an edit reruns the file.
    importModule:
      entry && !isBuiltInAdapter(entry.name) ? (path) => vi.importActual(path) : undefined,
    loadedModules,
    onCode({ files, foreignFiles }) {
      if (briefing.isCarried) digests = digestsOf(settings.root, files)
      if (briefing.isWatched) report.foreignCode = foreignFiles
    },
    onFolder: (folder) => mailbox.announce({ folder, benchmark: benchmark.name, storeKey }),
  }).catch(async (error) => {
    await endLeftovers()
    throw error
  })
  const stopListening = listenForInterrupt(mailbox, shared.stop)
  return {
    run: run.run,
    async close() {
      try {
        await run.close()
      } finally {
        stopListening()
        await endLeftovers()
        const stopped = shared.stop.reason && redact(shared.stop.reason)
        mailbox.announce({ folder: run.folder, benchmark: benchmark.name, stopped })
        if (briefing.isCarried)
          report.parcel = { ...pack(run.folder, cases, setup.cases, stopped), digests }
      }
    },
  }
}

/** The user's files that this worker has loaded. */
function loadedModules(): string[] {
  return evaluatedModules()
    .filter((file) => isAbsolute(file) && existsSync(file))
    .map((file) => resolve(file))
    .filter((file) => !isInstalled(file) && !isOwnCode(file))
}

/** Ctrl-C reaches the whole process group, and must not end the calls in flight. */
function listenForInterrupt(mailbox: Mailbox, stop: Stop): () => void {
  const interrupt = (): void => stop.request('The run was interrupted.')
  const poll = (): void => {
    if (mailbox.isStopRequested()) interrupt()
  }
  const timer = setInterval(poll, STOP_POLL_MS)
  poll()
  for (const signal of SIGNALS) process.on(signal, interrupt)
  return () => {
    clearInterval(timer)
    for (const signal of SIGNALS) process.off(signal, interrupt)
  }
}
