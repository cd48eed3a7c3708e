import type { Manifest } from '../../contract/manifest.ts'
import { CAUSES, type Cause, type SlimRecord } from '../../contract/record.ts'
import type { Group } from '../../contract/summary.ts'
import { isAbstention } from '../../scoring/lexical.ts'
import { groupBy } from '../../support/collections.ts'
import { rangeOf, TOLERANCE } from '../stats/metric.ts'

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

/** A case of a run that stops before the judge, with evidence that its search can have missed. */
function isSearchOnly({ status, correct, pieces, trace }: SlimRecord): boolean {
  const isTraced = pieces !== undefined && typeof trace?.retrieved === 'number'
  return status === 'scored' && correct === null && isTraced
}

function causeOfMiss({ trace }: SlimRecord): Cause | undefined {
  const { stored = null, retrieved = null, estimated = false } = trace ?? {}
  if (retrieved === null || retrieved === 1) return undefined
  if (stored === null) return { name: 'unknown', estimated: false }
  return { name: stored < 1 ? 'never-stored' : 'not-retrieved', estimated }
}

/** The earliest stage at which a wrong answer, or without a judge a search, went wrong. */
export function causeOf(record: SlimRecord): Cause | undefined {
  if (isSearchOnly(record)) return causeOfMiss(record)
  if (record.correct !== false) return undefined
  const certain = (name: Cause['name']): Cause => ({ name, estimated: false })
  if (record.doubt) return certain('doubtful-gold')
  // There is no evidence to lose: an answer was made of memories that do not hold one.
  if (record.unanswerable) return certain('misused')

  const miss = causeOfMiss(record)
  if (miss) return miss
  const { retrieved = null, estimated = false } = record.trace ?? {}
  if (record.answer === null) return certain('unknown')
  if (record.answer.trim() === '' || isAbstention(record.answer)) return certain('abstained')
  return retrieved === null ? certain('unknown') : { name: 'misused', estimated }
}

/** What causes are costed in. With `isMacro`, every category weighs the same. */
export interface CauseScale {
  score: string
  isMacro?: boolean
}

const ACCURACY: CauseScale = { score: 'accuracy' }

/** The headline if that is a plain share, and recall without a judge. */
export function causeScaleOf({ until, metrics, headline }: Manifest): CauseScale {
  if (until !== 'judge') return { score: 'recall' }
  const spec = metrics.find(({ name }) => name === headline)
  const isMean = spec?.kind === 'mean' || spec?.kind === 'macro'
  if (!isMean || spec.lowerIsBetter || String(rangeOf(spec)) !== '0,1') return ACCURACY
  return { score: spec.score ?? spec.name, isMacro: spec.kind === 'macro' }
}

/** The wrong answers by cause, with how much of a score each cause costs. */
export function totalCauses(
  records: readonly SlimRecord[],
  { score, isMacro } = ACCURACY,
): Group['causes'] {
  const graded = records.filter(({ status, correct }) => status === 'scored' && correct !== null)
  if (graded.length === 0) return totalMisses(records.filter(isSearchOnly))
  const groupOf = ({ category }: SlimRecord): string => (isMacro ? category : '')
  const groups = groupBy(
    graded.filter(({ scores }) => scores[score] !== undefined),
    groupOf,
  )
  const costOf = (record: SlimRecord): number => {
    if (groups.size === 0) return 1 / graded.length
    const peers = groups.get(groupOf(record))?.length ?? 1
    return (1 - (record.scores[score] ?? 1)) / peers / groups.size
  }
  return totalsOf(
    graded.flatMap((record) => {
      const cause = record.cause ?? causeOf(record)
      return cause ? { ...cause, cost: costOf(record) } : []
    }),
  )
}

/** The misses by cause, with the recall that each costs. One question may lose some to both. */
function totalMisses(records: SlimRecord[]): Group['causes'] {
  const losses = records.flatMap((record): Loss[] => {
    const cause = causeOfMiss(record)
    if (!cause) return []
    const { stored = null, retrieved = null } = record.trace ?? {}
    const missed = 1 - (retrieved ?? 1)
    const own = cause.name === 'never-stored' ? Math.min(missed, 1 - (stored ?? 0)) : missed
    const loss = { ...cause, cost: own / records.length }
    const rest = (missed - own) / records.length
    return rest > TOLERANCE ? [loss, { ...loss, name: 'not-retrieved', cost: rest }] : [loss]
  })
  return totalsOf(losses)
}

type Loss = Cause & { cost: number }

function totalsOf(losses: Loss[]): Group['causes'] {
  const totals: Group['causes'] = {}
  for (const loss of losses) {
    const { count = 0, estimated = 0, cost = 0 } = totals[loss.name] ?? {}
    totals[loss.name] = {
      count: count + 1,
      estimated: estimated + Number(loss.estimated),
      cost: cost + loss.cost,
    }
  }
  const names = CAUSES.filter((name) => name in totals)
  return Object.fromEntries(names.map((name) => [name, totals[name]]))
}
