import type { MetricSpec, SlimRecord } from '../../src/contract/record.ts'
import type { Summary } from '../../src/contract/summary.ts'
import { formatCount } from '../../src/support/terminal-text.ts'
import { formatPoints, formatValue, type Table } from '../text/plain.ts'

/** The headline's scores in one sentence, for every report. */
export function describeRepeats({ repeats, headline, counts }: Summary): string[] {
  const scores = repeats?.metrics[headline]
  if (!repeats || !scores) return []
  const { values, mean, spread } = scores
  return [
    `Scores are means of ${values.length} repeats. ${headline} was ${values.map((value) => formatValue(value)).join(', ')}: ` +
      `mean ${formatValue(mean)}, standard deviation ${formatPoints(spread)}. ` +
      `${formatCount(repeats.flipped.length)} of ${formatCount(counts.scored)} questions flip between them.`,
  ]
}

export function repeatTable({ repeats }: Summary, specs: readonly MetricSpec[]): Table {
  const numbers = repeats?.runs.map((_, index) => `Repeat ${index + 1}`) ?? []
  const rows = specs.flatMap((spec) => {
    const scores = repeats?.metrics[spec.name]
    if (!scores) return []
    const figures = [...scores.values, scores.mean].map((value) => formatValue(value, spec))
    return [[spec.name, ...figures, formatPoints(scores.spread, spec)]]
  })
  return { head: ['Metric', ...numbers, 'Mean', 'Standard deviation'], rows, textColumns: 1 }
}

/** What each repeat made of a question, such as "wrong: In May". */
export function describeOutcomes({ repeats = [] }: Pick<SlimRecord, 'repeats'>): string[] {
  return repeats.map((repeat) => {
    if (!repeat) return 'error'
    const { correct, answer, scores } = repeat
    const recall = `recall ${formatValue(scores.evidenceRecall ?? null)}`
    const verdict = correct === null ? recall : correct ? 'right' : 'wrong'
    return answer === null ? verdict : `${verdict}: ${answer}`
  })
}
