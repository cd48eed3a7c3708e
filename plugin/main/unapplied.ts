import { relative } from 'node:path'
import type { TestModule } from 'vitest/node'
import { gateVariablesIn, hasGate } from '../../src/analysis/gate/settings.ts'
import { adapterEntries } from '../../src/config/adapters.ts'
import type { BenchFile } from '../../src/config/project.ts'
import type { Config } from '../../src/config/settings.ts'
import { variableName } from '../../src/config/variables.ts'
import { fileReportOf, fileReportsOf } from '../channel.ts'

/** A bench file on one adapter. */
export interface Bench extends BenchFile {
  label: string
}

/** What a command asked for. */
export interface Selection {
  /** Every bench file of the project. */
  all: BenchFile[]
  /** What Vitest selected, and so must run. Empty in watch mode, where each rerun has its own. */
  expected: (Bench & { project: string })[]
  /** What the command names, and then leaves out with --exclude. */
  excluded: Bench[]
}

/** A benchmark that got no verdict. */
export interface Omission {
  text: string
  /** The user did not choose it, so the command fails. */
  isFault: boolean
}

/** What was asked for, beside what ran. */
export interface Tally {
  config: Config
  selection: Selection
  modules: readonly TestModule[]
}

/** Of a command that ran bench files. */
export function omissionsOfRun(tally: Tally): Omission[] {
  const { config, selection, modules } = tally
  const pathOf = ({ moduleId }: TestModule): string =>
    relative(config.root, moduleId).replaceAll('\\', '/')
  const omissions = selection.expected.flatMap((bench): Omission[] => {
    const module = modules.find(
      (other) => other.project.name === bench.project && pathOf(other) === bench.path,
    )
    if (module) return checkFile(bench, module, config)
    const text =
      `${titleOf(bench)} was asked for and did not run. If you passed --changed or used ` +
      '`vitest related`, leave that out: Vitest cannot tell what a backend depends on.'
    return [{ text, isFault: true }]
  })
  const excluded = selection.excluded.flatMap((bench) =>
    notApplied(bench, 'its file is excluded', config),
  )
  return [...omissions, ...excluded]
}

/** Of a merge, which knows only the blobs and the settings. */
export function omissionsOfMerge({ config, selection, modules }: Tally): Omission[] {
  const reports = fileReportsOf(modules)
  const merged = new Set(reports.map(({ benchmark }) => benchmark))
  const absent = selection.all.flatMap(({ benchmark }) => {
    const place = placeOfOwnGate(benchmark, config)
    if (merged.has(benchmark) || !place) return []
    const text = `Gate not applied: no blob has ${benchmark}.`
    return { text, isFault: place === 'variable' }
  })
  const absentAdapters = [...merged].flatMap((benchmark) => {
    const labels = adapterEntries(config.settingsOf(benchmark)).map(({ label }) => label)
    const missing = labels.filter(
      (label) => !reports.some((other) => other.benchmark === benchmark && other.label === label),
    )
    // If none is there, the shards were given other adapters than the merge.
    if (missing.length === labels.length) return []
    return missing.flatMap((label) => notApplied({ benchmark, label }, 'no blob has it', config))
  })
  return [...absent, ...absentAdapters]
}

/** The gated benchmarks of which the filters left nothing. */
export function emptiedBenchmarks({ config, modules }: Tally): Omission[] {
  const reports = fileReportsOf(modules.filter((module) => module.errors().length === 0))
  const started = new Set(
    fileReportsOf(modules)
      .filter(({ hasCases }) => hasCases)
      .map(titleOf),
  )
  return reports
    .filter((report) => !started.has(titleOf(report)))
    .flatMap((report) => notApplied(report, 'none of its cases is selected', config))
}

function checkFile(bench: Bench, module: TestModule, config: Config): Omission[] {
  const report = fileReportOf(module.meta())
  if (module.errors().length > 0 || report?.benchmark === bench.benchmark) return []
  if (!report) {
    const omissions = notApplied(bench, `${bench.path} did not call describeBenchmark`, config)
    return omissions.map(({ text }) => ({ text, isFault: true }))
  }
  if (!placeOfOwnGate(bench.benchmark, config)) return []
  const text =
    `Gate not applied: it is set for "${bench.benchmark}", but the benchmark in ${bench.path} ` +
    `is named "${report.benchmark}". Give the file, the benchmark and the gate one name.`
  return [{ text, isFault: true }]
}

function notApplied(
  bench: Pick<Bench, 'benchmark' | 'label'>,
  why: string,
  config: Config,
): Omission[] {
  if (!hasGate(config.settingsOf(bench.benchmark))) return []
  return [{ text: `Gate not applied: ${titleOf(bench)}, because ${why}.`, isFault: false }]
}

/** Where a gate is set for this benchmark alone. */
function placeOfOwnGate(
  benchmark: string,
  { options, env }: Config,
): 'variable' | 'config' | undefined {
  const own = ['thresholds', 'baseline'].map((key) => variableName(benchmark, key))
  if (gateVariablesIn(env).some((name) => own.includes(name))) return 'variable'
  return hasGate(options.benchmarks?.[benchmark] ?? {}) ? 'config' : undefined
}

function titleOf({ benchmark, label }: Pick<Bench, 'benchmark' | 'label'>): string {
  return `${benchmark} on ${label}`
}
