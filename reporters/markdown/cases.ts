import type { BaselineChange } from '../../src/analysis/compare/baseline-change.ts'
import { describeCause } from '../../src/analysis/diagnosis/cause.ts'
import type { Scores, SlimRecord } from '../../src/contract/record.ts'
import type { BaselineCheck, Summary } from '../../src/contract/summary.ts'
import { formatCount, shorten } from '../../src/support/terminal-text.ts'
import { categoryChangeTable } from '../content/changes.ts'
import { describeHits } from '../content/queries.ts'
import { describeOutcomes } from '../content/repeats.ts'
import { folded, joinBlocks, markdownTable } from '../text/markdown.ts'
import { NO_VALUE } from '../text/plain.ts'

/** How much of a list of cases to show. */
export interface Room {
  cases: number
  characters: number
}

function cell(text: string | null | undefined, room: Room): string {
  return text ? shorten(text, room.characters) : NO_VALUE
}

function leftOut(total: number, room: Room): string {
  const rest = total - room.cases
  return rest > 0 ? `${formatCount(rest)} more are in the run's report.html and records.jsonl.` : ''
}

/** Takes from each category in turn, so that a cut list still shows them all. */
function acrossCategories(records: readonly SlimRecord[], count: number): SlimRecord[] {
  const seen = new Map<string, number>()
  const ranked = records.map((record) => {
    const round = seen.get(record.category) ?? 0
    seen.set(record.category, round + 1)
    return { record, round }
  })
  const first = ranked.sort((a, b) => a.round - b.round).slice(0, count)
  const chosen = new Set(first.map(({ record }) => record))
  return records.filter((record) => chosen.has(record))
}

export function caseTable(records: readonly SlimRecord[], room: Room): string {
  const rows = acrossCategories(records, room.cases).map((record) => [
    ...[record.id, record.category, record.question, record.gold, record.answer].map((text) =>
      cell(text, room),
    ),
    record.cause ? describeCause(record.cause) : NO_VALUE,
  ])
  const head = ['Case', 'Category', 'Question', 'Gold', 'Answer', 'Cause']
  return joinBlocks([
    markdownTable({ head, rows, textColumns: head.length }),
    leftOut(records.length, room),
  ])
}

export function nuggetTable(records: readonly SlimRecord[], room: Room): string {
  const graded = records.filter(({ nuggets }) => nuggets?.length)
  const rows = acrossCategories(graded, room.cases).flatMap(({ id, nuggets = [] }) =>
    nuggets.map(({ text, reason, score }) => [
      id,
      cell(text, room),
      cell(reason, room),
      String(Number(score.toFixed(2))),
    ]),
  )
  return joinBlocks([
    markdownTable({ head: ['Case', 'Nugget', "Judge's reason", 'Score'], rows, textColumns: 3 }),
    leftOut(graded.length, room),
  ])
}

/** The questions on which the repeats disagree. */
export function repeatFlipTable(
  { repeats }: Summary,
  records: readonly SlimRecord[],
  room: Room,
): string {
  const ids = new Set(repeats?.flipped)
  const flipped = records.filter(({ id }) => ids.has(id))
  const rows = acrossCategories(flipped, room.cases).map((record) =>
    [record.id, record.question, record.gold, ...describeOutcomes(record)].map((text) =>
      cell(text, room),
    ),
  )
  const head = [
    'Case',
    'Question',
    'Gold',
    ...(repeats?.runs ?? []).map((_, at) => `Repeat ${at + 1}`),
  ]
  return joinBlocks([
    markdownTable({ head, rows, textColumns: head.length }),
    leftOut(flipped.length, room),
  ])
}

/** What an agent searched for, and what came back. */
export function queryTable(records: readonly SlimRecord[], room: Room): string {
  const searched = records.filter(({ queries }) => queries?.length)
  const rows = acrossCategories(searched, room.cases).flatMap(({ id, queries = [] }) =>
    queries.map(({ text, hits }) => [id, cell(text, room), cell(describeHits(hits), room)]),
  )
  return joinBlocks([
    markdownTable({ head: ['Case', 'Query', 'Found'], rows, textColumns: 3 }),
    leftOut(searched.length, room),
  ])
}

/** How the categories changed against the baseline, and the questions that flipped. */
export function flipTables(
  check: BaselineCheck | null,
  records: readonly SlimRecord[],
  room: Room,
  change?: BaselineChange,
): string {
  if (!check) return ''
  const list = (title: string, ids: string[]): string => {
    const flipped = new Set(ids)
    const cases = records.filter(({ id }) => flipped.has(id))
    const table = change ? changeTable(cases, room, change) : caseTable(cases, room)
    return folded(`${title}: ${formatCount(ids.length)}`, table)
  }
  const categories = change
    ? markdownTable(categoryChangeTable(change.categories, change.metric))
    : ''
  return joinBlocks([
    folded('Categories against the baseline', categories),
    list('Worse than the baseline', check.lost),
    list('Better than the baseline', check.gained),
  ])
}

type Column = [head: string, read: (record: SlimRecord) => string | null | undefined]

/** Leaves out the columns that are empty, such as the answers of a run that only searched. */
function changeTable(records: readonly SlimRecord[], room: Room, change: BaselineChange): string {
  const { scoreNames, scores, records: earlier } = change
  const valuesOf = (own: Scores | undefined): string =>
    scoreNames
      .map((name) => (own?.[name] === undefined ? NO_VALUE : Number(own[name].toFixed(3))))
      .join(' / ')
  const all: Column[] = [
    ['Case', ({ id }) => id],
    ['Category', ({ category }) => category],
    ['Question', ({ question }) => question],
    ['Gold', ({ gold }) => gold],
    [`${scoreNames.join(' / ')} before`, ({ id }) => valuesOf(scores.get(id))],
    ['After', (record) => valuesOf(record.scores)],
    ['Answer before', ({ id }) => earlier.get(id)?.answer],
    ['Answer after', ({ answer }) => answer],
    ['Cause', ({ cause }) => cause && describeCause(cause)],
  ]
  const shown = acrossCategories(records, room.cases)
  const columns = all.filter(([, read]) => shown.some(read))
  const head = columns.map(([name]) => name)
  const rows = shown.map((record) => columns.map(([, read]) => cell(read(record), room)))
  return joinBlocks([
    markdownTable({ head, rows, textColumns: head.length }),
    leftOut(records.length, room),
  ])
}
