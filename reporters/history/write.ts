import { existsSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { compareRuns } from '../../src/analysis/compare/compare.ts'
import type { History, PastRun } from '../../src/analysis/compare/history.ts'
import { FILES, readRun } from '../../src/results/run-folder.ts'
import { MEGABYTE, writeUserFile } from '../../src/support/disk.ts'
import { isUserError } from '../../src/support/errors.ts'
import { hashOf } from '../../src/support/hash.ts'
import { packageVersion } from '../../src/support/package.ts'
import { formatComparison } from '../comparison.ts'
import { linkTo } from '../content/links.ts'
import { historyHtml } from './html.ts'

// Comparing reads every record, so this much of them keeps the command to a few seconds.
const RECORD_BYTES = 100 * MEGABYTE
/** What even the smallest run counts for. */
const LEAST_RUN_BYTES = MEGABYTE

/** Writes the page, and beside it the newest runs' comparisons. One written before is kept. */
export function writeHistory(history: History, file: string, { compareAll = false }): void {
  const folder = dirname(file)
  const pathOf = (run: PastRun): string => comparisonPath(run, join(folder, 'comparisons'))
  let bytesLeft = compareAll ? Infinity : RECORD_BYTES
  for (const run of history.runs.toReversed()) {
    if (!run.previous || bytesLeft <= 0) continue
    bytesLeft -= weightOf(run) + weightOf(run.previous)
    if (!existsSync(pathOf(run))) writeComparison(run, pathOf(run))
  }

  const linkIfThere = (path: string): string | undefined =>
    existsSync(path) ? linkTo(path, folder) : undefined
  const page = historyHtml(history, (run) => ({
    report: linkIfThere(join(run.folder, FILES.html)),
    comparison: run.previous && linkIfThere(pathOf(run)),
  }))
  writeUserFile(file, page)
}

function weightOf({ folder }: PastRun): number {
  const bytes = statSync(join(folder, FILES.records), { throwIfNoEntry: false })?.size ?? 0
  return Math.max(LEAST_RUN_BYTES, bytes)
}

/** The name changes with anything that would change the page. */
function comparisonPath(run: PastRun, folder: string): string {
  const sides = [run.previous ?? run, run].map(({ folder: own, manifest }) => [
    linkTo(own, folder),
    manifest.finishedAt,
  ])
  const name = run.manifest.benchmark.name.replace(/[^\w-]/g, '_')
  return join(folder, `${name}-${hashOf([packageVersion, sides]).slice(0, 12)}.html`)
}

function writeComparison(run: PastRun, path: string): void {
  const page = comparisonOf(run, dirname(path))
  if (page) writeUserFile(path, page)
}

/** Nothing where the records are gone or share no question. The summaries are compared instead. */
function comparisonOf({ previous, folder, summary }: PastRun, place: string): string | undefined {
  try {
    const runs = [previous?.folder ?? folder, folder].map((each) => readRun(each))
    return formatComparison(compareRuns(runs, summary?.headline), 'html', place)
  } catch (error) {
    if (!isUserError(error)) throw error
    return undefined
  }
}
