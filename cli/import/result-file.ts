import { z } from 'zod'
import type { Case } from '../../src/benchmark/cases.ts'
import { goldsOf } from '../../src/benchmark/golds.ts'
import type { Benchmark } from '../../src/contract/benchmark.ts'
import { plainName } from '../../src/data/csv.ts'
import { filledField, goldField, optionalField, textField } from '../../src/data/fields.ts'
import { checkShape } from '../../src/data/shape.ts'
import { UserError } from '../../src/support/errors.ts'
import {
  type Column,
  type Fields,
  findColumn,
  listNames,
  type Row,
  readTable,
  requireColumn,
  type Table,
} from './table.ts'

const ID_FIELDS = ['id', 'question_id', 'query_id', 'qa_id']
const QUESTION_FIELDS = ['question', 'query', 'question_text']
const GOLD_FIELDS = [
  'gold',
  'gold_answer',
  'gold_answers',
  'golden_answer',
  'golden_answers',
  'ground_truth',
  'ground_truth_answer',
  'gt_answer',
  'expected_answer',
  'correct_answer',
  'reference_answer',
  'reference',
  'expected',
]
/** These are the system's answer wherever they appear. `answer` is not: it may be the gold. */
const ANSWER_FIELDS = [
  'hypothesis',
  'model_answer',
  'generated_answer',
  'predicted_answer',
  'prediction',
  'response',
]
/** Names such as `ai_response` and `gpt-4_prediction`, unless they are the data's or a judge's. */
const LIKE_AN_ANSWER = /(?:answer|response|prediction|pred|hypothesis|completion|output|reply)$/
const NOT_THE_SYSTEMS =
  /gold|truth|^gt|expected|reference|correct|standard|adversarial|judg|eval|grad|raw|search|retriev/
/** Systems seldom give the gold word for word, and corrected editions keep most golds. */
const GOLD_SHARE = 0.7
const NAME_THE_FIELD = "Name the field with the system's answers: --answer-field <name>."

export interface FieldNames {
  idField?: string
  answerField?: string
}

/** A row of a result file, with what tells which question it answers. */
export interface ResultRow extends Row {
  id?: string
  question?: string
  gold?: string | string[]
}

export interface ResultFile extends Table {
  rows: ResultRow[]
}

const askedSchema = z.object({
  id: optionalField(filledField),
  question: optionalField(filledField),
  gold: optionalField(goldField(textField)).catch(undefined),
})

/** Another harness's results, or a plain table of answers. */
export async function readResultFile(
  path: string,
  benchmark: Pick<Benchmark, 'answerRows'>,
  { idField, answerField }: FieldNames,
): Promise<ResultFile> {
  const idNames = idField ? [idField] : ID_FIELDS
  const answerNames = answerField ? [answerField] : [...ANSWER_FIELDS, 'answer']
  const table = await readTable(path, {
    columns: [...idNames, ...QUESTION_FIELDS, ...GOLD_FIELDS, ...answerNames],
    isRow: (object) =>
      has(object, QUESTION_FIELDS) || (has(object, idNames) && has(object, answerNames)),
    rowsOf: benchmark.answerRows,
  })
  const question = findColumn(table, QUESTION_FIELDS)
  const id =
    question && !idField
      ? findColumn(table, idNames)
      : requireColumn(
          table,
          idField ? idNames : [...idNames, 'question'],
          'Name your ids with --id-field.',
        )
  const gold = findColumn(table, GOLD_FIELDS)
  const rows = table.rows.flatMap((row) => {
    const asked = { id: id?.read(row), question: question?.read(row), gold: gold?.read(row) }
    const checked = checkShape(askedSchema, asked, row.place)
    if (checked.id ?? checked.question) return { ...row, ...checked }
    // Such as a turn with an image's `query`, in a file whose rows have a `question`.
    if (row.keys.length > 0 && !has(row.fields, answerNames)) return []
    throw new UserError(
      `${row.place} has neither an id nor a question. Add one, or remove the row.`,
    )
  })
  return { ...table, rows }
}

function has(object: Fields, names: readonly string[]): boolean {
  const wanted = names.map(plainName)
  return Object.entries(object).some(
    ([key, value]) =>
      (value === null || typeof value !== 'object') && wanted.includes(plainName(key)),
  )
}

/** The field with the system's answers. `cases` are the questions that rows were matched to. */
export function answerColumn(
  file: ResultFile,
  cases: ReadonlyMap<Row, Case>,
  { idField, answerField }: FieldNames,
): Column {
  if (answerField) return requireColumn(file, [answerField], NAME_THE_FIELD)
  const usual = findColumn(file, ANSWER_FIELDS)
  const plain = findColumn(file, ['answer'])
  const golds = findColumn(file, GOLD_FIELDS)
  if (usual) {
    // Beside a gold and another answer, a `response` may be the judge's.
    const hasRival =
      plainName(usual.name) === 'response' &&
      plain &&
      golds &&
      [usual, golds].every((other) => file.rows.some((row) => plain.read(row) !== other.read(row)))
    if (hasRival) throw unclear(file, [plain.name, usual.name])
    return usual
  }

  const texts = file.names.filter((name) => file.rows.some(({ fields }) => isText(fields[name])))
  // In a table of ids and answers alone, equal golds can only be right answers.
  const idNames = idField ? [idField] : ID_FIELDS
  const ownNames = [...idNames, 'question', 'answer', 'memories'].map(plainName)
  const isOwnFormat =
    findColumn(file, idNames) && texts.every((name) => ownNames.includes(plainName(name)))
  const isGold = plain && !isOwnFormat && !golds && repeatsGolds(plain, file, cases)

  const others = texts.filter((name) => name !== plain?.name && isLikeAnAnswer(name))
  const all = plain && !isGold ? [plain.name, ...others] : others
  const outer = all.filter((name) => !name.includes('.'))
  const candidates = outer.length > 0 ? outer : all
  if (candidates.length > 1) throw unclear(file, candidates)
  if (candidates.length === 0 && isGold) {
    throw new UserError(
      `${file.path}: "${plain.name}" seems to be the gold, since it repeats the data set's. ` +
        `The fields with text are: ${listNames(texts)}. ${NAME_THE_FIELD}`,
    )
  }
  return requireColumn(
    file,
    candidates.length > 0 ? candidates : [...ANSWER_FIELDS, 'answer'],
    NAME_THE_FIELD,
  )
}

function unclear({ path }: Table, names: string[]): UserError {
  return new UserError(`${path}: the answers could be in ${names.join(' or ')}. ${NAME_THE_FIELD}`)
}

function isLikeAnAnswer(name: string): boolean {
  const plain = plainName(name)
  return LIKE_AN_ANSWER.test(plain) && !NOT_THE_SYSTEMS.test(plain)
}

function isText(value: unknown): boolean {
  return typeof value === 'string' && value.trim() !== ''
}

function repeatsGolds(column: Column, { rows }: Table, cases: ReadonlyMap<Row, Case>): boolean {
  const verdicts = rows.flatMap((row) => {
    const question = cases.get(row)?.question
    const [given] = [column.read(row)].flat()
    if (!question?.gold || given === undefined) return []
    return goldsOf(question).some((gold) => gold.trim() === String(given).trim())
  })
  return verdicts.length > 0 && verdicts.filter(Boolean).length >= GOLD_SHARE * verdicts.length
}
