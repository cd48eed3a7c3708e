import { isDeepStrictEqual } from 'node:util'
import type { Case } from '../../src/benchmark/cases.ts'
import { goldsOf } from '../../src/benchmark/golds.ts'
import { groupBy } from '../../src/support/collections.ts'
import { UserError } from '../../src/support/errors.ts'
import { shorten } from '../../src/support/terminal-text.ts'
import { coverage } from '../../src/text/terms.ts'
import { type Lead, scenariosOf, withinConversations } from './conversations.ts'
import type { ResultFile, ResultRow } from './result-file.ts'

/** Other harnesses add hints to a question, so its wording need not be exactly ours. */
const SAME_QUESTION_COVERAGE = 0.5

/** Finds each row's case: by an id that only one case has, or by wording within its conversation. */
export function matchRows(
  files: readonly ResultFile[],
  targets: readonly Case[],
): Map<ResultRow, Case> {
  const leads = files.flatMap((file) => leadsOf(file.rows, targets))
  const groups = groupBy(
    leads.filter(({ cases }) => cases.length > 0),
    ({ cases }) => cases.map(({ id }) => id).join('\n'),
  )
  return new Map([...groups.values()].flatMap(assign))
}

/** The cases that each row of one file may be about. */
export function leadsOf(rows: readonly ResultRow[], targets: readonly Case[]): Lead[] {
  const findByText = createTextFinder(targets)
  const byName = groupBy(
    targets.flatMap((target) =>
      [...new Set([target.id, target.question.id, target.scenario.id])].map((name) => ({
        name,
        target,
      })),
    ),
    ({ name }) => name,
  )
  const byId: Lead[] = []
  const byText: Lead[] = []
  for (const row of rows) {
    const named = (byName.get(row.id ?? '') ?? []).map(({ target }) => target)
    const worded = findByText(row.question ?? '')
    const [target, rival] = named
    // A foreign id such as "q1" may be one of ours by chance.
    const isChance = target && row.id !== target.id && worded.length > 0 && !worded.includes(target)
    if (target && !rival && !isChance) byId.push({ row, cases: [target] })
    else if (row.question === undefined) byId.push({ row, cases: named })
    else byText.push({ row, cases: worded })
  }
  const scenarioIds = [...new Set(targets.map(({ scenario }) => scenario.id))]
  return [...byId, ...withinConversations(byText, scenarioIds)]
}

export function plainText(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\s+|["'‘’“”]/g, '')
}

function createTextFinder(targets: readonly Case[]): (text: string) => Case[] {
  const withoutMark = (plain: string): string => plain.replace(/[?.]+$/, '')
  const byText = groupBy(targets, ({ question }) => withoutMark(plainText(question.text)))
  const longestFirst = targets
    .map(({ question }) => plainText(question.text))
    .filter((plain) => plain !== withoutMark(plain))
    .sort((a, b) => b.length - a.length)
  return (text) => {
    const plain = plainText(text)
    const same = byText.get(withoutMark(plain))
    if (same || plain === '') return same ?? []
    // LoCoMo's own scripts, among others, put an instruction before or after the question.
    const inside = longestFirst.find((own) => plain.startsWith(own) || plain.endsWith(own))
    return (inside && byText.get(withoutMark(inside))) || []
  }
}

/** Rows that share their cases. A question that is asked twice gets its rows in their order. */
function assign(leads: Lead[]): [ResultRow, Case][] {
  const [first] = leads as [Lead]
  const { cases } = first
  if (cases.length > 1 && (scenariosOf(first).length > 1 || first.row.question === undefined))
    throw unclear(first)

  const rows =
    cases.length > 1 ? withoutCopies(leads.map(({ row }) => row)) : leads.map(({ row }) => row)
  const golds = new Set(cases.flatMap(({ question }) => question.gold ?? []))
  const free = new Set(cases)
  const matched = new Map<ResultRow, Case>()
  for (const row of rows) {
    const open = free.size > 0 ? [...free] : cases
    const byGold = open.find((target) => hasGold(target, row))
    if (!byGold && rows.length < cases.length && golds.size > 1) throw unclear(first)
    const target = byGold ?? (open[0] as Case)
    refuseOtherQuestion(row, target)
    free.delete(target)
    matched.set(row, target)
  }
  const originalOf = (copy: ResultRow): ResultRow =>
    rows.find((row) => agree(row, copy)) as ResultRow
  return leads.map(({ row }) => [row, matched.get(row) ?? (matched.get(originalOf(row)) as Case)])
}

export function hasGold({ question }: Case, { gold }: Pick<ResultRow, 'gold'>): boolean {
  const given = [gold ?? []].flat().map(plainText)
  return goldsOf(question).some((own) => given.includes(plainText(own)))
}

/**
 * Some files list every row twice, as by conversation and by category. A repeat within one list
 * is no copy: there the question was asked twice.
 */
export function withoutCopies(rows: readonly ResultRow[]): ResultRow[] {
  const kept: { row: ResultRow; lists: Set<string> }[] = []
  for (const row of rows) {
    const original = kept.find((other) => !other.lists.has(row.list) && agree(other.row, row))
    if (original) original.lists.add(row.list)
    else kept.push({ row, lists: new Set([row.list]) })
  }
  return kept.map(({ row }) => row)
}

function agree(a: ResultRow, b: ResultRow): boolean {
  return Object.entries(a.fields).every(
    ([name, value]) => !(name in b.fields) || isDeepStrictEqual(value, b.fields[name]),
  )
}

function unclear({ row, cases }: Lead): UserError {
  const what = row.question ? `"${shorten(row.question, 100)}"` : `the id "${row.id}"`
  return new UserError(
    `${row.place}: ${what} fits several questions. Give the row its id in full, as in ${cases[0]?.id}.`,
  )
}

function refuseOtherQuestion({ place, question }: ResultRow, target: Case): void {
  const { text } = target.question
  if (!question || plainText(question).includes(plainText(text).replace(/[?.]+$/, ''))) return
  if (coverage(text, question) >= SAME_QUESTION_COVERAGE) return
  throw new UserError(
    `${place} asks "${shorten(question, 100)}", but ${target.id} is "${shorten(text, 100)}". ` +
      'Check how the ids are numbered, and MEMTRIAL_SPLIT.',
  )
}
