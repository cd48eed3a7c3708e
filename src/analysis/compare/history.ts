// Runs over time, from their manifests and summaries alone.
import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import fastGlob from 'fast-glob'
import type { Manifest } from '../../contract/manifest.ts'
import type { MetricSpec } from '../../contract/record.ts'
import type { Summary } from '../../contract/summary.ts'
import { FILES, readManifest, readSummary } from '../../results/run-folder.ts'
import { groupBy } from '../../support/collections.ts'
import { isUserError } from '../../support/errors.ts'
import { sha256 } from '../../support/hash.ts'
import { stageOf } from '../stats/metric.ts'
import { harnessKey } from './harness.ts'

/** Enough for results folders that were gathered below another, such as one from each CI job. */
const MAX_DEPTH = 5

export interface PastRun {
  /** Its folder, from the results folder. */
  id: string
  folder: string
  manifest: Manifest
  /** Left out until the run has ended. */
  summary?: Summary
  /** Equal for runs of the same questions. */
  selection: string
  /** The adapter's complete run before this one, with the same harness if there is one. */
  previous?: PastRun
}

export interface History {
  /** Oldest first. */
  runs: PastRun[]
  /** Why some folders could not be read. */
  faults: string[]
}

export function readHistory(root: string): History {
  const paths = fastGlob.sync(`**/${FILES.manifest}`, {
    cwd: root,
    deep: MAX_DEPTH,
    ignore: ['**/node_modules'],
    suppressErrors: true,
  })
  const runs: PastRun[] = []
  const faults: string[] = []
  for (const id of paths.map(dirname).sort()) {
    const folder = join(root, id)
    try {
      const manifest = readManifest(folder)
      const summary = existsSync(join(folder, FILES.summary)) ? readSummary(folder) : undefined
      runs.push({ id, folder, manifest, summary, selection: sha256(manifest.cases.join('\n')) })
    } catch (error) {
      if (!isUserError(error)) throw error
      faults.push(error.message)
    }
  }
  runs.sort((a, b) => Date.parse(a.manifest.startedAt) - Date.parse(b.manifest.startedAt))
  linkToPrevious(runs)
  return { runs, faults }
}

export function headlineOf({ manifest, summary }: PastRun): MetricSpec | undefined {
  return manifest.metrics.find(({ name }) => name === summary?.headline)
}

/** Only a complete run's scores are final. */
export function finalValue({ summary }: PastRun, spec: MetricSpec): number | null {
  return summary?.complete ? (summary.metrics[spec.name]?.value ?? null) : null
}

/** Equal for two runs exactly if their values of the metric may be joined by a line. */
export function harnessOf({ manifest, selection }: PastRun, spec: MetricSpec): string {
  const restsOnCitations = spec.needs !== undefined || spec.name.startsWith('evidence')
  const recallRule = restsOnCitations ? (manifest.recallRule ?? 1) : 0
  return [harnessKey(manifest.fingerprint, stageOf(spec)), selection, recallRule].join(' ')
}

function linkToPrevious(runs: PastRun[]): void {
  const keyOf = ({ manifest }: PastRun): string =>
    JSON.stringify([manifest.benchmark.name, manifest.adapter.label])
  for (const own of groupBy(runs, keyOf).values()) {
    // By metric and harness, and by metric alone.
    const latest = new Map<string, PastRun>()
    const keysOf = (run: PastRun, spec: MetricSpec): string[] => [
      `${spec.name} ${harnessOf(run, spec)}`,
      spec.name,
    ]
    const headlines = new Set(own.map(({ summary }) => summary?.headline))
    for (const run of own) {
      const spec = headlineOf(run)
      if (!spec || finalValue(run, spec) === null) continue
      run.previous = keysOf(run, spec)
        .map((key) => latest.get(key))
        .find(Boolean)
      for (const other of run.manifest.metrics) {
        if (!headlines.has(other.name) || finalValue(run, other) === null) continue
        for (const key of keysOf(run, other)) latest.set(key, run)
      }
    }
  }
}
