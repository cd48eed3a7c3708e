import type { Attempt, Grade, Question } from '../contract/benchmark.ts'
import type { MetricSpec, Scores } from '../contract/record.ts'

type Golds = Pick<Question, 'gold' | 'otherGolds'>

/** A question's fields for one gold, a list of acceptable ones, or none. */
export function goldFields(given: string | string[] | null | undefined): Golds {
  const [gold = null, ...otherGolds] = new Set([given ?? []].flat())
  return { gold, ...(otherGolds.length > 0 && { otherGolds }) }
}

export function goldsOf({ gold, otherGolds = [] }: Golds): string[] {
  return gold === null ? [] : [gold, ...otherGolds]
}

/** The golds as records and reports show them. */
export function goldText(question: Golds): string | null {
  return question.gold === null ? null : goldsOf(question).join(' | ')
}

/** Each metric at its best over the acceptable answers. */
export function scoreByBestGold(question: Question, score: (question: Question) => Scores): Scores {
  const best = Object.assign({}, score(question))
  for (const gold of question.otherGolds ?? []) {
    for (const [name, value] of Object.entries(score({ ...question, gold }))) {
      best[name] = Math.max(best[name] ?? value, value)
    }
  }
  return best
}

/**
 * Grades against one gold after another, until one accepts the answer. A judge that saw the whole
 * list would take it for parts that are all required.
 */
export async function gradeByAnyGold<Data>(
  attempt: Attempt<Data>,
  grade: (attempt: Attempt<Data>) => Promise<Grade>,
): Promise<Grade> {
  const first = await grade(attempt)
  if (first.correct) return first
  for (const gold of attempt.question.otherGolds ?? []) {
    const other = await grade({ ...attempt, question: { ...attempt.question, gold } })
    if (other.correct) return other
  }
  return first
}

export const AUDITED_ACCURACY: MetricSpec = {
  name: 'auditedAccuracy',
  label: 'Accuracy without doubtful golds',
  kind: 'mean',
}

/** Adds that score, where the question's gold was open to an audit and is not doubted. */
export function withAuditedScore(grade: Grade, { data, doubt }: Question<Audited>): Grade {
  if (!data?.audited || doubt) return grade
  const scores = Object.assign({}, grade.scores, { auditedAccuracy: Number(grade.correct) })
  return { ...grade, scores }
}

export interface Audited {
  /** The list of doubtful golds is about this data, so a gold without a doubt has passed it. */
  audited: boolean
}
