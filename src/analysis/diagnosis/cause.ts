import { CAUSES, type Cause, type SlimRecord } from '../../contract/record.ts'
import type { Group } from '../../contract/summary.ts'
import { isAbstention } from '../../scoring/lexical.ts'

export const CAUSE_LABELS: Record<Cause['name'], string> = {
  'never-stored': 'never stored',
  'not-retrieved': 'stored but not retrieved',
  misused: 'retrieved but misused',
  abstained: 'abstained',
  'doubtful-gold': 'doubtful gold answer',
  unknown: 'unknown',
}

export function describeCause({ name, estimated }: Cause): string {
  return estimated ? `${CAUSE_LABELS[name]} (estimated)` : CAUSE_LABELS[name]
}

/** The earliest stage at which a wrong answer went wrong. */
export function causeOf(record: SlimRecord): Cause | undefined {
  if (record.correct !== false) return undefined
  const certain = (name: Cause['name']): Cause => ({ name, estimated: false })
  if (record.doubt) return certain('doubtful-gold')
  // There is no evidence to lose: an answer was made of memories that do not hold one.
  if (record.unanswerable) return certain('misused')

  const { stored = null, retrieved = null, estimated = false } = record.trace ?? {}
  if (retrieved !== null && retrieved < 1) {
    if (stored === null) return certain('unknown')
    return { name: stored < 1 ? 'never-stored' : 'not-retrieved', estimated }
  }
  if (record.answer === null) return certain('unknown')
  if (record.answer.trim() === '' || isAbstention(record.answer)) return certain('abstained')
  return retrieved === null ? certain('unknown') : { name: 'misused', estimated }
}

/** The wrong answers by cause, with the accuracy that each cause costs. */
export function totalCauses(records: readonly SlimRecord[]): Group['causes'] {
  const graded = records.filter(({ status, correct }) => status === 'scored' && correct !== null)
  const withAccuracy = graded.filter(({ scores }) => scores.accuracy !== undefined).length
  const costOf = ({ scores: { accuracy } }: SlimRecord): number => {
    if (withAccuracy === 0) return 1 / graded.length
    return accuracy === undefined ? 0 : (1 - accuracy) / withAccuracy
  }

  const totals: Group['causes'] = {}
  for (const record of graded) {
    const cause = record.cause ?? causeOf(record)
    if (!cause) continue
    const { count = 0, estimated = 0, cost = 0 } = totals[cause.name] ?? {}
    totals[cause.name] = {
      count: count + 1,
      estimated: estimated + Number(cause.estimated),
      cost: cost + costOf(record),
    }
  }
  const names = CAUSES.filter((name) => name in totals)
  return Object.fromEntries(names.map((name) => [name, totals[name]]))
}
