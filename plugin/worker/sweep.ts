import { nameAt } from '../../src/config/sweep.ts'
import { readManifest } from '../../src/results/run-folder.ts'
import type { Setup } from '../../src/run/plan/setup.ts'
import { UserError } from '../../src/support/errors.ts'
import type { Mailbox } from '../mailbox.ts'

/** Equal in the runs of a sweep that share their stores. */
export function storeKeyOf({ benchmark, settings }: Setup, label: string): string {
  return `${benchmark.name} ${nameAt(label, { split: settings.split, repeat: settings.repeat })}`
}

/**
 * In a sweep of top-k, the run with the largest ingests, and searches with every value. The others
 * then go on from their own searches in its folder, as a replay does.
 */
export function withSweptSearches(setup: Setup, label: string, mailbox: Mailbox): Setup {
  const { sweep, topK, until } = setup.settings
  const largest = sweep?.topK?.at(-1)
  if (!largest) return setup
  if (setup.answerer.withStore || until === 'ingest') {
    throw new UserError(
      'A list in MEMTRIAL_TOP_K needs plain searches. Give one value, or unset MEMTRIAL_ANSWERER and MEMTRIAL_UNTIL=ingest.',
    )
  }
  if (topK === largest) return setup

  const storeKey = storeKeyOf(setup, label)
  const folder = mailbox.peekRuns().find((run) => run.storeKey === storeKey)?.folder
  if (!folder) {
    throw new UserError(
      `The sweep's smaller values need the run with top-k ${largest}, which did not start.`,
    )
  }
  return {
    ...setup,
    replay: { folder, manifest: readManifest(folder), from: 'answer', sweptTopK: topK },
  }
}
