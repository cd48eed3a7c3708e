import { rmSync } from 'node:fs'
import { type Command, InvalidArgumentError } from 'commander'
import fastGlob from 'fast-glob'
import { counted } from '../../reporters/text/plain.ts'
import { loadSettings } from '../../src/config/project.ts'
import { DAY_MS, describeCacheFault, repliesFolder } from '../../src/model/cache.ts'
import { formatBytes } from '../../src/support/disk.ts'
import { UserError } from '../../src/support/errors.ts'
import { inertJson } from '../../src/support/terminal-text.ts'

export function register(program: Command): void {
  program
    .command('cache')
    .description('show the cache of model replies, or prune it')
    .option(
      '--prune <days>',
      'delete the replies that were not used for this many days (0: all)',
      parseDays,
    )
    .option('--json', 'print JSON')
    .action(async ({ prune, json }: { prune?: number; json?: boolean }) => {
      const { cache } = await loadSettings()
      const { replies, bytes, pruned } = tidy(cache, prune)
      const text = `${cache}: ${counted(replies, 'reply', 'replies')}, ${formatBytes(bytes)}.`
      const outcome = prune === undefined ? '' : ` Pruned ${pruned}.`
      console.log(json ? inertJson({ folder: cache, replies, bytes, pruned }, 2) : text + outcome)
    })
}

/** Deletes what has not been used for that many days, and measures the rest. */
function tidy(cache: string, days = Infinity): { replies: number; bytes: number; pruned: number } {
  try {
    const entries = fastGlob.sync('*/*', { cwd: repliesFolder(cache), absolute: true, stats: true })
    const cutoffMs = Date.now() - days * DAY_MS
    const stale = new Set(entries.filter(({ stats }) => (stats?.mtimeMs ?? 0) <= cutoffMs))
    for (const { path } of stale) rmSync(path, { force: true })
    const kept = entries.filter((entry) => !stale.has(entry))
    const bytes = kept.reduce((sum, { stats }) => sum + (stats?.size ?? 0), 0)
    return { replies: kept.length, bytes, pruned: stale.size }
  } catch (error) {
    throw new UserError(describeCacheFault(cache, error))
  }
}

function parseDays(text: string): number {
  if (/^\d+(?:\.\d+)?$/.test(text)) return Number(text)
  throw new InvalidArgumentError('Give a number of days, such as 30.')
}
