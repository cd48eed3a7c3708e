import { mkdirSync } from 'node:fs'
import { dirname, join, relative, resolve } from 'node:path'
import { formatSweep } from '../../reporters/sweep.ts'
import { loadBuiltInBenchmark } from '../../src/benchmark/load.ts'
import type { Settings } from '../../src/config/schema.ts'
import type { Config } from '../../src/config/settings.ts'
import { nameAt, type Sweep, splitsIn } from '../../src/config/sweep.ts'
import type { Run } from '../../src/results/run-folder.ts'
import { groupBy } from '../../src/support/collections.ts'
import { writeAtomically } from '../../src/support/disk.ts'
import { builtInBenchmarkNames } from '../../src/support/package.ts'
import { oneLine } from '../../src/support/terminal-text.ts'

/** What the settings sweep. A benchmark may take a list of splits as one run, as BEAM does. */
export async function sweepOf(benchmark: string, settings: Settings): Promise<Sweep> {
  const splits = splitsIn(settings.split)
  const isSwept =
    splits.length > 1 &&
    builtInBenchmarkNames().includes(benchmark) &&
    !(await loadBuiltInBenchmark(benchmark)).combinesSplits
  return { topK: settings.sweep?.topK, split: isSwept ? splits : undefined }
}

/** Such a run is a row of its sweep's table, in place of a screen of its own. */
export function isInSweep({ manifest, summary }: Run): boolean {
  return manifest.sweep !== undefined && summary.complete
}

/** Writes each benchmark's sweep beside the leaderboards, and gives the text for the terminal. */
export function writeSweeps(runs: Run[], config: Config): string[] {
  const sweeps = groupBy(runs.filter(isInSweep), ({ summary }) => summary.benchmark)
  return [...sweeps].map(([benchmark, same]) => {
    const { terminal, ...files } = formatSweep(same)
    const time = new Date().toISOString().replace(/[-:.]/g, '')
    const out = resolve(config.root, config.settingsOf(benchmark).out)
    const stem = join(out, 'leaderboards', `${benchmark}-sweep-${time}`)
    mkdirSync(dirname(stem), { recursive: true })
    for (const [extension, text] of Object.entries(files))
      writeAtomically(`${stem}.${extension}`, text)
    return `${terminal}\n\nSweep: ${oneLine(relative('.', stem))}.html (also .md and .json, which name each run's folder)`
  })
}

/** The runs whose verdicts are printed. A sweep says "No gate" once at most, and names each top-k. */
export function withVerdicts(runs: Run[]): Run[] {
  const isSilent = (run: Run): boolean => isInSweep(run) && run.summary.gate.status === 'none'
  if (runs.every(isSilent)) return runs.slice(0, 1)
  return runs
    .filter((run) => !isSilent(run))
    .map((run) => {
      const { adapter, topK } = run.summary
      const name = run.manifest.sweep?.topK ? nameAt(adapter, { topK }) : adapter
      return { ...run, summary: { ...run.summary, adapter: name } }
    })
}
