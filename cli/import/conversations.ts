import type { Case } from '../../src/benchmark/cases.ts'
import { plainName } from '../../src/data/csv.ts'
import { groupBy } from '../../src/support/collections.ts'
import type { ResultRow } from './result-file.ts'

const CONVERSATION_FIELD =
  /(?:^|\.)(?:conv|conversation|sample|scenario|user|persona)(?:id|idx|index)?$/
/** As in `0`, `locomo_exp_user_0` and `locomo_0_qa12`. */
const NUMBERED = /^\D*(\d+)(?:[_/-]qa?_?\d+)?$/i

/** A row, and the cases with its wording. */
export interface Lead {
  row: ResultRow
  cases: readonly Case[]
}

/**
 * Keeps the cases of each row's own conversation. A file may name it, number it, or only list the
 * row beside questions that no other conversation has.
 */
export function withinConversations(leads: Lead[], scenarioIds: string[]): Lead[] {
  const known = new Set(scenarioIds)
  const named = leads.map((lead) => narrow(lead, namedScenario(lead.row, known)))
  return byNeighbours(byNumber(named, scenarioIds))
}

export function scenariosOf({ cases }: Lead): string[] {
  return [...new Set(cases.map(({ scenario }) => scenario.id))]
}

function narrow(lead: Lead, scenarioId: string | undefined): Lead {
  if (scenarioId === undefined) return lead
  return { ...lead, cases: lead.cases.filter(({ scenario }) => scenario.id === scenarioId) }
}

function conversationFields({ around, fields }: ResultRow): string[] {
  return Object.entries({ ...around, ...fields })
    .filter(([name, value]) => value != null && CONVERSATION_FIELD.test(plainName(name)))
    .map(([, value]) => String(value))
}

/** Whatever may stand for the row's conversation, the most telling first. */
function labelsOf(row: ResultRow): string[] {
  const ids = [row.around.id, row.id].filter((id) => id !== undefined).map(String)
  return [...conversationFields(row), ...row.keys, ...ids]
}

function namedScenario(row: ResultRow, known: Set<string>): string | undefined {
  // A bare number as a key or an id is as likely to be a position, a category or a question's.
  const names = labelsOf(row)
    .flatMap((label) => [label, label.replace(/[_/:#-][a-z_]*\d+$/i, '')])
    .filter((name) => /\D/.test(name))
  return [...conversationFields(row), ...names].find((name) => known.has(name))
}

/** Numbers count only if, from 0 or else from 1, they fit every row of the file. */
function byNumber(leads: Lead[], scenarioIds: string[]): Lead[] {
  const numberOf = ({ row }: Lead): number =>
    Number(
      labelsOf(row)
        .map((label) => NUMBERED.exec(label)?.[1])
        .find(Boolean),
    )
  const numbers = leads.map(numberOf)
  const [fitting, rival] = [0, 1]
    .map((first) =>
      leads.map((lead, index) => {
        const number = numbers[index] as number
        return Number.isNaN(number) ? lead : narrow(lead, scenarioIds[number - first] ?? '')
      }),
    )
    .filter((narrowed) =>
      narrowed.every(({ cases }, index) => cases.length > 0 || leads[index]?.cases.length === 0),
    )
  return fitting && !rival ? fitting : leads
}

function byNeighbours(leads: Lead[]): Lead[] {
  const groupOf = ({ row }: Lead): string => [row.list, ...conversationFields(row)].join('\n')
  const settled = groupBy(
    leads.filter((lead) => scenariosOf(lead).length === 1),
    groupOf,
  )
  const scenarios = new Map(
    [...settled].map(([group, members]) => [group, [...new Set(members.flatMap(scenariosOf))]]),
  )
  return leads.map((lead) => {
    const [only, other] = scenarios.get(groupOf(lead)) ?? []
    return only && !other && scenariosOf(lead).includes(only) ? narrow(lead, only) : lead
  })
}
