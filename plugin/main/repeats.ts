import { join } from 'node:path'
import { joinRepeats } from '../../src/analysis/repeats.ts'
import { FILES, type Run } from '../../src/results/run-folder.ts'
import { groupBy } from '../../src/support/collections.ts'
import { writeJson } from '../../src/support/disk.ts'
import { UserError } from '../../src/support/errors.ts'

type Runs = [Run, ...Run[]]

/** The runs that are repeats of one another. Any other run is alone in its group. */
export function groupRepeats(runs: Run[]): Runs[] {
  const keyOf = ({
    folder,
    manifest: { repeat, benchmark, adapter, split, fingerprint },
  }: Run): string =>
    repeat ? JSON.stringify([benchmark.name, adapter.label, split, fingerprint.topK]) : folder
  return [...groupBy(runs, keyOf).values()] as Runs[]
}

/**
 * Gives the runs to report for a group: its joined run, which `finish` ends and gates. Repeats count
 * as finished only together, so that the same command resumes them all. A shard's are joined at the merge.
 */
export function endRepeats(group: Runs, finish: ((folder: string) => Run) | undefined): Run[] {
  const { repeat, benchmark, adapter, run } = group[0].manifest
  if (!repeat) return group
  const incomplete = group.filter(({ summary }) => !summary.complete)
  if (incomplete.length > 0) return incomplete
  if (group.length < repeat.count) {
    throw new UserError(
      `Only ${group.length} of the ${repeat.count} repeats of ${benchmark.name} on ${adapter.label} ran. Run the whole command again: it keeps what is done.`,
    )
  }
  group.sort((a, b) => Number(a.manifest.repeat?.index) - Number(b.manifest.repeat?.index))
  const name = run.replace(/-repeat-\d+(?:-\d+)?$/, '')
  const ended = finish ? [finish(joinRepeats(group, name))] : group
  const finishedAt = new Date().toISOString()
  for (const { folder, manifest } of group)
    writeJson(join(folder, FILES.manifest), { ...manifest, finishedAt })
  return ended
}
