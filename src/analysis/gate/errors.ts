import type { MetricSpec } from '../../contract/record.ts'
import { UserError } from '../../support/errors.ts'
import { groupBy } from '../../support/group-by.ts'
import type { ScoredCase } from '../stats/estimate.ts'
import { scoresBehind } from '../stats/metric.ts'

/**
 * MEMTRIAL_MAX_ERRORS counts over the whole run, so all the errors may lie among the cases of one
 * gated metric. The few that are left then say nothing of it.
 */
export function refuseMostlyErrors(
  name: string,
  spec: MetricSpec,
  specs: readonly MetricSpec[],
  records: readonly ScoredCase[],
): void {
  const scores = scoresBehind(spec, specs)
  const tallies = [...groupBy(records, ({ category }) => category)].map(([category, cases]) => ({
    place: ` in "${category}"`,
    ...tally(cases, scores),
  }))
  const total = {
    place: '',
    errors: tallies.reduce((sum, { errors }) => sum + errors, 0),
    measured: tallies.reduce((sum, { measured }) => sum + measured, 0),
  }
  // In a macro mean, a small category weighs as much as a large one.
  const parts = spec.kind === 'macro' ? [total, ...tallies] : [total]
  const lost = parts.find(({ errors, measured }) => errors > measured)
  if (!lost) return
  throw new UserError(
    `${name} cannot be gated: ${lost.errors} of its ${lost.errors + lost.measured} cases${lost.place} ` +
      'are errors. Mend their cause, and run again with a lower MEMTRIAL_MAX_ERRORS.',
  )
}

/** An error has no scores, so the others of its category tell whether it would have had these. */
function tally(cases: ScoredCase[], names: string[]): { errors: number; measured: number } {
  const scored = cases.filter(({ status }) => status === 'scored')
  const measured = scored.filter(({ scores }) => names.some((name) => scores[name] !== undefined))
  const applies = measured.length > 0 || scored.length === 0
  return { errors: applies ? cases.length - scored.length : 0, measured: measured.length }
}
