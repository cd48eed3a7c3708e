import type { Grade } from '../contract/benchmark.ts'
import type { Nugget } from '../contract/record.ts'

const RIGHT_FROM = 0.5

/** A rubric question scores the mean of its nuggets, and counts as right at 0.5 or more. */
export function gradeOfNuggets(nuggets: Nugget[]): Grade {
  const mean = nuggets.reduce((sum, nugget) => sum + nugget.score, 0) / nuggets.length
  const correct = mean >= RIGHT_FROM
  return { correct, scores: { accuracy: Number(correct), nuggets: mean }, nuggets }
}
