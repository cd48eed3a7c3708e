import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { verifyRun } from '../../cli/verify/verify.ts'
import { finishRun } from '../../reporters/finish.ts'
import { figuresOf } from '../../src/analysis/consistency.ts'
import { loadBuiltInBenchmark } from '../../src/benchmark/load.ts'
import { adapterEntries } from '../../src/config/adapters.ts'
import { createConfig } from '../../src/config/settings.ts'
import { createGateway } from '../../src/model/gateway.ts'
import { unlock } from '../../src/results/lock.ts'
import { readUncheckedRun } from '../../src/results/run-folder.ts'
import { setUp } from '../../src/run/plan/setup.ts'
import { startRun } from '../../src/run/run.ts'
import { locomoFile } from './fixtures.ts'
import { hashOf } from './model-server.ts'
import { scratch } from './scratch.ts'

export const SILENT = { info() {}, once() {}, debug() {} }

/** A verdict that every builtin judge can read. It accepts about half of the prompts. */
export function anyVerdict(seed) {
  const score = hashOf(String(seed)) % 2
  return JSON.stringify({
    reason: 'Scripted.',
    label: score ? 'CORRECT' : 'WRONG',
    score,
    failure: 'OMISSION',
    included: true,
    positions: [{ position: 1 }, { position: 2 }],
    updateOrder: score,
    contradictionRecognition: score,
    supportRank: score,
  })
}

/** A project whose runs go through the real pipeline without Vitest, and so take no process. */
export function createWorkshop(files = {}) {
  const { root, cacheDir } = scratch({ 'data.json': locomoFile(1), ...files })
  const configOf = (overrides = {}, env = {}) =>
    createConfig({ root, options: { cache: cacheDir, offline: true }, env, overrides })

  async function setUpWith(overrides, { benchmark = 'locomo', env } = {}) {
    const data = benchmark === 'locomo' ? { dataset: 'data.json' } : { split: 'sample' }
    const config = configOf({ adapter: 'bm25', ...data, ...overrides }, env)
    return setUp(await loadBuiltInBenchmark(benchmark), config, SILENT)
  }

  /** Gives the run's folder. */
  async function run(overrides = {}, options = {}) {
    const setup = await setUpWith(overrides, options)
    const { settings, cases, replay } = setup
    const active = await startRun({
      setup,
      cases,
      entry: replay ? undefined : adapterEntries(settings)[0],
      shared: createGateway(settings, SILENT),
      pid: process.pid,
      loadedModules: () => [],
      onCode() {},
      onFolder() {},
    })
    await Promise.all(cases.map(active.run))
    await active.close()
    finishRun(active.folder, { maxErrors: settings.maxErrors })
    unlock(active.folder)
    return active.folder
  }

  const verify = async (folder, overrides) =>
    (await verifyRun(folder, configOf(overrides), SILENT)).verification
  return { root, configOf, setUpWith, run, verify }
}

/** Changes a JSON file, or the list of a JSONL file's lines. `change` may return the new value. */
export function edit(folder, name, change) {
  const path = join(folder, name)
  const text = readFileSync(path, 'utf8')
  const hasLines = name.endsWith('.jsonl')
  const value = JSON.parse(hasLines ? `[${text.trim().split('\n').join(',')}]` : text)
  const changed = change(value) ?? value
  const lines = (hasLines ? changed : [changed]).map((line) => `${JSON.stringify(line)}\n`)
  writeFileSync(path, lines.join(''))
}

/** As a careful forger would, so that the summary agrees with the edited records. */
export function coverUp(folder) {
  const { manifest, records } = readUncheckedRun(folder)
  const gate = { status: 'none', thresholds: [], baseline: null }
  edit(folder, 'summary.json', (old) => ({ ...old, ...figuresOf(folder, manifest, records), gate }))
}
