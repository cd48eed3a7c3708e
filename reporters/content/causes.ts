import { CAUSE_LABELS } from '../../src/analysis/diagnosis/cause.ts'
import { CAUSES, type Cause } from '../../src/contract/record.ts'
import type { CauseTotal, Group, Summary } from '../../src/contract/summary.ts'
import { formatCount } from '../../src/support/terminal-text.ts'
import type { Table } from '../text/plain.ts'
import { NO_VALUE } from '../text/plain.ts'
import { selectedGroups } from './metrics.ts'

type CauseWords = Record<'title' | 'cases' | 'metric', string>

export function causesOf(group: Group): [Cause['name'], CauseTotal][] {
  return CAUSES.flatMap((name) => {
    const total = group.causes[name]
    return total ? [[name, total]] : []
  })
}

export function pointsOf({ cost }: Pick<CauseTotal, 'cost'>): string {
  return (cost * 100).toFixed(1)
}

/** The words for a run's causes. Without a judge, they are those of missed evidence. */
export function causeWords({ causeMetric: metric = 'accuracy' }: Summary): CauseWords {
  return metric === 'recall'
    ? { title: 'Why evidence was missed', cases: 'Questions', metric }
    : { title: 'Why answers were wrong', cases: 'Wrong answers', metric }
}

export function causeTable(summary: Summary): Table {
  const { cases, metric } = causeWords(summary)
  return {
    head: [
      'Cause',
      cases,
      'Of them estimated',
      metric === 'accuracy' ? 'Accuracy points lost' : `Points of ${metric} lost`,
    ],
    rows: causesOf(summary).map(([name, total]) => [
      CAUSE_LABELS[name],
      formatCount(total.count),
      formatCount(total.estimated),
      pointsOf(total),
    ]),
  }
}

// A few unknown causes are normal: some questions name no evidence.
const NOTABLE_UNKNOWN_SHARE = 0.1

export function causeAdvice(summary: Summary): string[] {
  const wrong = causesOf(summary).reduce((sum, [, { count }]) => sum + count, 0)
  const unknown = summary.causes.unknown?.count ?? 0
  const { scenarios, memories } = summary.ingested
  if (unknown <= NOTABLE_UNKNOWN_SHARE * wrong || scenarios === 0 || memories !== null) return []
  return ['With a list method in the adapter, "never stored" can be told from "not retrieved".']
}

export const CAUSES_BY_CATEGORY_KEY =
  'The points that a cause costs each category, with the number of questions in brackets.'

export function causesByCategoryTable(summary: Summary): Table {
  const names = causesOf(summary).map(([name]) => name)
  const cell = (total: CauseTotal | undefined): string =>
    total ? `${pointsOf(total)} (${formatCount(total.count)})` : NO_VALUE
  const groups = names.length > 0 ? selectedGroups(summary.categories) : []
  return {
    head: ['Category', ...names.map((name) => CAUSE_LABELS[name])],
    rows: groups.map(([category, { causes }]) => [
      category,
      ...names.map((name) => cell(causes[name])),
    ]),
  }
}
