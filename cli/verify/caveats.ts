// What a sceptic should know of a run that agrees with itself.
import { describeFallbacks, describeSelection } from '../../reporters/content/run.ts'
import { counted } from '../../reporters/text/plain.ts'
import type { Figures } from '../../src/analysis/summarize.ts'
import type { Manifest, Reuse } from '../../src/contract/manifest.ts'
import type { Run } from '../../src/results/run-folder.ts'
import { answererOf, hasCopiedAnswers } from './setup.ts'

const FILLED_BY: Record<NonNullable<Reuse['filledBy']>, string> = {
  same: '',
  'other-code': ', which had other code',
  'other-settings': ', which had other settings',
}

/** From the manifest and the recomputed figures, since the stored notes could have been removed. */
export function caveatsOf({ manifest, summary }: Run, figures: Figures): string[] {
  const { counts, notes } = figures
  const { git, forced, adapter, repeat } = manifest
  const unscored = counts.errors + counts.pending
  const caveats = [
    describeSelection(manifest),
    repeat && `It is only repeat ${repeat.index} of ${repeat.count}, not their mean.`,
    !summary.complete && 'The run is incomplete.',
    unscored > 0 && `Left out of every score: ${counted(unscored, 'case')} without a result.`,
    forced && `It was resumed by force after a change in: ${forced.join(', ')}.`,
    describeReuse(manifest),
    git?.dirty && `It ran with uncommitted changes on top of commit ${git.commit.slice(0, 12)}.`,
    !git &&
      adapter.source !== 'imported' &&
      'It ran outside a Git repository, so its code is unknown.',
    ...describeFallbacks({ ...summary, ...figures }),
    ...notes,
  ]
  return [...new Set(caveats.filter((caveat) => typeof caveat === 'string'))]
}

function describeReuse({ reused, settings }: Manifest): string | undefined {
  // The first release has only the settings.
  const { stores = 'clear', replay } = settings
  const borrows = stores !== 'clear' && stores !== 'keep'
  if (reused?.stage === 'ingest' || (!reused && borrows)) {
    return `It searched the stores of the run ${reused?.run ?? stores}${FILLED_BY[reused?.filledBy ?? 'same']}, and ingested nothing.`
  }
  const source = reused?.run ?? replay
  return source
    ? `It made no search of its own, and took the hits of the run ${source}.`
    : undefined
}

/** What no journal of this run could show. */
export function inherentLimits(manifest: Manifest): string[] {
  const { fingerprint, reused, settings } = manifest
  const { answerer, contextBudget } = fingerprint
  const isForeign = answerer === 'imported' || answerer === 'adapter'
  const limits = [
    isForeign &&
      !answererOf(manifest) &&
      `The answers were ${answerer === 'adapter' ? 'written by the backend' : 'imported'}, so they are taken as recorded.`,
    !isForeign &&
      hasCopiedAnswers(manifest) &&
      `The answers were copied from the run ${reused?.run ?? settings.replay}, so they are taken as recorded. Verify that run too.`,
    contextBudget !== undefined &&
      'Hits were cut to a context budget, so the ranks of the evidence are taken as recorded.',
  ]
  return limits.filter((limit) => typeof limit === 'string')
}
