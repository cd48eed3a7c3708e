import { z } from 'zod'
import type { Case } from '../../src/benchmark/cases.ts'
import { goldFields } from '../../src/benchmark/golds.ts'
import type { Benchmark, Question } from '../../src/contract/benchmark.ts'
import {
  booleanField,
  goldField,
  nameField,
  optionalField,
  textField,
} from '../../src/data/fields.ts'
import { checkShape } from '../../src/data/shape.ts'
import { groupBy } from '../../src/support/collections.ts'
import { UserError } from '../../src/support/errors.ts'
import { answerText } from '../import/answers.ts'
import { hasGold, leadsOf, withoutCopies } from '../import/match.ts'
import {
  answerColumn,
  type FieldNames,
  type ResultRow,
  readResultFile,
} from '../import/result-file.ts'
import { findColumn, requireColumn } from '../import/table.ts'

/** The kind of probe that a judge should accept. It should reject every other kind. */
export const RIGHT = 'right'
export const KINDS = [
  RIGHT,
  'specific-wrong',
  'vague',
  'partial',
  'hedge',
  'negation',
  'wrong',
] as const
export type Kind = (typeof KINDS)[number]

/** An answer whose verdict is known beforehand. */
export interface Probe {
  id: string
  kind: Kind
  question: Question
  answer: string
}

const kindField = nameField
  .transform((name) => (name === 'correct' ? RIGHT : name))
  .pipe(z.enum(KINDS))
const correctField = booleanField.transform((correct) => (correct ? RIGHT : 'wrong'))

export interface ProbeOptions extends FieldNames {
  /** Of every probe in the file, whatever its rows say. */
  kind?: Kind
}

export interface ProbeFile {
  probes: Probe[]
  answerField: string
  /** How many of them ask something that the data set does not. */
  foreign: number
  /** Rows that were left out. */
  unanswered: number
}

interface Subject {
  benchmark: Benchmark
  cases: readonly Case[]
  /** A probe that is no question of the data set is judged like this one. */
  model: Question
}

export async function readProbes(
  path: string,
  { benchmark, cases, model }: Subject,
  options: ProbeOptions,
): Promise<ProbeFile> {
  const file = await readResultFile(path, benchmark, options)
  const leads = new Map(leadsOf(file.rows, cases).map(({ row, cases }) => [row, cases]))
  const firstCases = new Map(
    [...leads].flatMap(([row, [first]]) => (first ? [[row, first] as const] : [])),
  )
  const answers = answerColumn(file, firstCases, options)
  const plainAnswers = findColumn(file, ['answer'])
  const golds = plainAnswers?.name === answers.name ? undefined : plainAnswers
  const labels = findColumn(file, ['kind', 'label'])
  const kinds = options.kind
    ? undefined
    : (labels ??
      requireColumn(
        file,
        ['kind', 'correct'],
        `Give the kind of all its answers with --kind: ${KINDS.join(', ')}.`,
      ))
  const schema = z.object({
    answer: answerText.optional(),
    gold: optionalField(goldField(textField)),
    kind: labels || options.kind ? kindField : correctField,
  })

  const sameQuestion = groupBy(file.rows, ({ question, id }) => question ?? id)
  const originals = new Set([...sameQuestion.values()].flatMap(withoutCopies))
  const rows = file.rows.filter((row) => originals.has(row))
  let foreign = 0
  const probes = rows.flatMap((row, index): Probe[] => {
    const fields = {
      answer: answers.read(row),
      gold: row.gold ?? golds?.read(row),
      kind: options.kind ?? kinds?.read(row),
    }
    const { answer, gold, kind } = checkShape(schema, fields, row.place)
    if (answer == null) return []
    const own = ownQuestion({ ...row, gold }, leads.get(row) ?? [])
    if (!own) foreign += 1
    const question = own ?? askLike(model, { ...row, gold })
    return [{ id: row.id ?? `row ${index + 1}`, kind, answer, question }]
  })
  if (probes.length === 0) {
    throw new UserError(
      `${path} has no answer in "${answers.name}". Name the field with --answer-field.`,
    )
  }
  return { probes, answerField: answers.name, foreign, unanswered: rows.length - probes.length }
}

/** The data set's question, unless the row gives it another gold. */
function ownQuestion(row: ResultRow, cases: readonly Case[]): Question | undefined {
  const withGold = cases.find((item) => hasGold(item, row))
  if (withGold) return withGold.question
  const unanswerable = cases.find(({ question }) => question.gold === null)
  if (row.gold !== undefined) return unanswerable?.question
  const golds = new Set(cases.flatMap(({ question }) => question.gold ?? []))
  return golds.size > 1 ? undefined : cases[0]?.question
}

function askLike(model: Question, { question: text, gold: given, place }: ResultRow): Question {
  const { gold, otherGolds } = goldFields(given)
  if (!text || !gold) {
    throw new UserError(
      `${place} is not one question of the data set, so it needs its own "question" and "gold". ` +
        'Add them, or check MEMTRIAL_SPLIT and MEMTRIAL_DATASET.',
    )
  }
  return { ...model, text, gold, otherGolds, rubric: model.rubric && [gold], evidence: undefined }
}
