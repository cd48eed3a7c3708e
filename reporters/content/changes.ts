import type { CategoryChange } from '../../src/analysis/compare/types.ts'
import type { Manifest } from '../../src/contract/manifest.ts'
import type { MetricSpec } from '../../src/contract/record.ts'
import { formatCount } from '../../src/support/terminal-text.ts'
import {
  formatChange,
  formatChangeInterval,
  formatValue,
  NO_VALUE,
  type Table,
} from '../text/plain.ts'
import { INTERVAL_HEAD } from './metrics.ts'

const SHORT_COMMIT_LENGTH = 7

export const DIRTY_KEY = 'A + after a commit means that the run had uncommitted changes.'

export function commitCell(git: Manifest['git']): string {
  return git ? `${git.commit.slice(0, SHORT_COMMIT_LENGTH)}${git.dirty ? '+' : ''}` : NO_VALUE
}

export function describeCommit({ commit, dirty }: NonNullable<Manifest['git']>): string {
  return `commit ${commit.slice(0, SHORT_COMMIT_LENGTH)}${dirty ? ' with changes' : ''}`
}

export function categoryChangeTable(changes: CategoryChange[], spec: MetricSpec): Table {
  return {
    head: ['Category', `${spec.name} before`, 'After', 'Change', INTERVAL_HEAD, 'Worse', 'Better'],
    rows: changes.map(({ name, before, after, difference, interval, lost, gained }) => [
      name,
      formatValue(before, spec),
      formatValue(after, spec),
      formatChange(difference, spec),
      formatChangeInterval(interval, spec),
      formatCount(lost),
      formatCount(gained),
    ]),
  }
}

/** A change is coloured only where its interval leaves out zero. */
export function toneOf(
  { interval }: Pick<CategoryChange, 'interval'>,
  spec: MetricSpec,
): 'better' | 'worse' | 'unclear' {
  const [low, high] = interval ?? [0, 0]
  if (low <= 0 && high >= 0) return 'unclear'
  return low > 0 === Boolean(spec.lowerIsBetter) ? 'worse' : 'better'
}
