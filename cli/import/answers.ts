import { basename } from 'node:path'
import { z } from 'zod'
import type { Case } from '../../src/benchmark/cases.ts'
import type { Memory } from '../../src/contract/adapter.ts'
import type { Benchmark } from '../../src/contract/benchmark.ts'
import type { ImportSummary } from '../../src/contract/manifest.ts'
import { textField } from '../../src/data/fields.ts'
import { checkShape } from '../../src/data/shape.ts'
import { withoutReasoning } from '../../src/model/reading.ts'
import { UserError } from '../../src/support/errors.ts'
import { canonicalJson } from '../../src/support/hash.ts'
import { parseDate } from '../../src/text/dates.ts'
import { matchRows } from './match.ts'
import { answerColumn, type FieldNames, readResultFile } from './result-file.ts'
import { findColumn } from './table.ts'

export interface ImportedAnswer {
  /** The file and the row, for messages. */
  place: string
  /** An empty answer is an answer. */
  answer: string
  memories: Memory[] | undefined
}

export interface Answers {
  files: ImportSummary['files']
  /** By case id. */
  answers: Map<string, ImportedAnswer>
  /** Ids of the cases whose reply is nothing but reasoning. */
  unfinished: Set<string>
  /** Ids, or else questions, that the data set does not have. */
  unknown: string[]
}

const memoryObject = z
  .object({
    text: textField.nullish(),
    memory: textField.nullish(),
    content: textField.nullish(),
    time: textField.nullish(),
    created_at: textField.nullish(),
    score: z
      .union([z.number(), z.string().trim().min(1).transform(Number).pipe(z.number())])
      .optional()
      .catch(undefined),
    turnIds: z.array(textField).optional(),
    sessionId: textField.optional(),
  })
  .transform(({ text, memory, content, time, created_at, ...rest }) => ({
    text: text ?? memory ?? content,
    // Result files hold placeholders such as "Unknown Time".
    time: parseDate(time ?? created_at ?? ''),
    ...rest,
  }))
  .refine(
    (memory): memory is typeof memory & Memory => memory.text != null,
    'expected text, memory or content',
  )

const memory = z.preprocess(
  (given) => (typeof given === 'string' ? { text: given } : given),
  memoryObject,
)

/**
 * Without its reasoning, as a model's reply is, and `null` if that leaves nothing. Answers such as
 * `2022` and `false` often lose their quotes.
 */
export const answerText = z
  .union([z.string(), z.number(), z.boolean()], { error: 'expected text or a number' })
  .transform((given) => {
    const reply = String(given).trim()
    return reply && (withoutReasoning(reply) || null)
  })

const answerSchema = z.object({
  answer: answerText.optional(),
  memories: z.preprocess(listIn, z.array(memory).optional()),
})

export async function readAnswers(
  paths: string[],
  benchmark: Pick<Benchmark, 'answerRows'>,
  targets: readonly Case[],
  names: FieldNames,
): Promise<Answers> {
  const files = await Promise.all(paths.map((path) => readResultFile(path, benchmark, names)))
  const cases = matchRows(files, targets)
  const result: Answers = { files: [], answers: new Map(), unfinished: new Set(), unknown: [] }
  for (const file of files) {
    const column = answerColumn(file, cases, names)
    const hits = findColumn(file, ['memories', 'retrieved_memories'])
    result.files.push({ name: basename(file.path), answerField: column.name })
    for (const row of file.rows) {
      const { place } = row
      const id = cases.get(row)?.id
      if (id === undefined) {
        result.unknown.push(String(row.id ?? row.question))
        continue
      }
      const fields = { answer: column.read(row), memories: hits?.read(row) }
      const { answer, memories } = checkShape(answerSchema, fields, place)
      if (answer === null) result.unfinished.add(id)
      else if (answer !== undefined) keep(result.answers, id, { place, answer, memories })
    }
  }
  return { ...result, unknown: [...new Set(result.unknown)] }
}

/** A second row for one question must agree with the first, though either may omit the memories. */
function keep(answers: Answers['answers'], id: string, row: ImportedAnswer): void {
  const earlier = answers.get(id) ?? row
  const memories = earlier.memories ?? row.memories
  if (
    earlier.answer !== row.answer ||
    (row.memories && canonicalJson(row.memories) !== canonicalJson(memories))
  ) {
    throw new UserError(
      `${row.place} gives ${id} another answer than ${earlier.place}. Keep one of them.`,
    )
  }
  answers.set(id, { ...earlier, memories })
}

/** A CSV cell holds a list as JSON. Any other text is one memory. */
function listIn(cell: unknown): unknown {
  // Some harnesses keep only the count under this name.
  if (typeof cell === 'number') return undefined
  if (typeof cell !== 'string') return cell
  if (cell.trim() === '') return undefined
  try {
    const json: unknown = JSON.parse(cell)
    return Array.isArray(json) ? json : [cell]
  } catch {
    return [cell]
  }
}
