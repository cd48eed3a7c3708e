import { mkdirSync } from 'node:fs'
import { join, relative, resolve } from 'node:path'
import { formatComparison } from '../../reporters/comparison.ts'
import { compareRuns } from '../../src/analysis/compare/compare.ts'
import { resolveSettings, type Sources } from '../../src/config/settings.ts'
import type { Run } from '../../src/results/run-folder.ts'
import { groupBy } from '../../src/support/collections.ts'
import { writeAtomically } from '../../src/support/disk.ts'
import { isUserError } from '../../src/support/errors.ts'
import { oneLine } from '../../src/support/terminal-text.ts'

const EXTENSIONS = { markdown: 'md', json: 'json', csv: 'csv', html: 'html' } as const

/** Compares the adapters that ran one benchmark, and gives the text for the terminal. */
export function writeLeaderboards(runs: Run[], sources: Sources): string[] {
  const complete = runs.filter(
    ({ summary, manifest }) => summary.complete && manifest.until !== 'ingest',
  )
  const contests = [...groupBy(complete, ({ summary }) => summary.benchmark)].filter(
    ([, same]) => same.length > 1,
  )
  return contests.map(([benchmark, same]) => {
    try {
      const comparison = compareRuns(same)
      const folder = resolve(sources.root, resolveSettings(sources, benchmark).out, 'leaderboards')
      const stem = join(folder, `${benchmark}-${new Date().toISOString().replace(/[-:.]/g, '')}`)
      mkdirSync(folder, { recursive: true })
      for (const format of Object.keys(EXTENSIONS) as (keyof typeof EXTENSIONS)[]) {
        writeAtomically(`${stem}.${EXTENSIONS[format]}`, formatComparison(comparison, format))
      }
      return `${formatComparison(comparison, 'terminal')}\nLeaderboard: ${oneLine(relative('.', stem))}.html (also .md, .json, .csv)`
    } catch (error) {
      if (!isUserError(error)) throw error
      return `No leaderboard: ${oneLine(error.message)}`
    }
  })
}
