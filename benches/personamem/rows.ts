import { z } from 'zod'
import { type CsvRow, readCsv } from '../../src/data/csv.ts'
import {
  booleanField,
  filledField,
  integerField,
  nameField,
  optionalField,
  textField,
} from '../../src/data/fields.ts'
import { parsePythonLiteral } from '../../src/data/python-literal.ts'
import { remember } from '../../src/data/remember.ts'
import { checkShape } from '../../src/data/shape.ts'
import { messageOf, UserError } from '../../src/support/errors.ts'
import { sha256 } from '../../src/support/hash.ts'
import { LETTERS } from './choice.ts'
import type { Size } from './source.ts'

const ROWS_VERSION = 1

/** What a run needs of one line of benchmark.csv. */
export interface Row {
  persona: number
  historyLink: string
  query: string
  /** The right one first. */
  choices: string[]
  category: string
  tags: string[]
  /** The `textKey` of each message of the evidence. */
  snippet: string[]
}

/** Upstream writes some cells as JSON and others as Python literals. */
const encoded = z.string().transform((cell, context): unknown => {
  try {
    return JSON.parse(cell)
  } catch {
    try {
      return parsePythonLiteral(cell)
    } catch (error) {
      context.addIssue(`expected JSON or a Python literal (${messageOf(error)})`)
      return z.NEVER
    }
  }
})

const queryField = z
  .string()
  .trim()
  .transform((cell) => (/^\{\s*['"]/.test(cell) ? cell : JSON.stringify({ content: cell })))
  .pipe(encoded)
  .pipe(z.object({ content: filledField }))

const rowSchema = z.object({
  persona_id: integerField,
  user_query: queryField,
  correct_answer: filledField,
  incorrect_answers: encoded.pipe(
    z
      .array(filledField)
      .min(1)
      .max(LETTERS.length - 1),
  ),
  pref_type: nameField,
  // Only evidence recall needs it, and the run's notes count the questions that lack it.
  related_conversation_snippet: encoded.pipe(z.array(z.object({ content: textField }))).catch([]),
  who: optionalField(filledField),
  updated: optionalField(booleanField),
})

/** Identifies a message's text, whatever its white space. */
export function textKey(text: string): string {
  return sha256(text.replace(/\s+/g, '')).slice(0, 16)
}

export function readRows(path: string, size: Size, cacheDir: string): Promise<Row[]> {
  const linkColumn = `chat_history_${size}_link`
  const linkSchema = z.object({ [linkColumn]: filledField })
  return remember({ path, cacheDir, purpose: ['personamem', ROWS_VERSION, size] }, async () =>
    (await readTable(path)).map((cells, index) => {
      const place = `${path}, data row ${index + 1}`
      const row = checkShape(rowSchema, cells, place)
      return {
        persona: row.persona_id,
        historyLink: checkShape(linkSchema, cells, place)[linkColumn] as string,
        query: row.user_query.content,
        choices: [row.correct_answer, ...row.incorrect_answers],
        category: row.pref_type === 'neutral_preference' ? 'neutral_preferences' : row.pref_type,
        tags: [
          ...(row.updated ? ['updated'] : []),
          ...(row.who?.toLowerCase() === 'others' ? ['about_others'] : []),
        ],
        snippet: row.related_conversation_snippet.map(({ content }) => textKey(content)),
      }
    }),
  )
}

/** With the header in upstream's spelling, however a spreadsheet's user has dressed it. */
async function readTable(path: string): Promise<CsvRow[]> {
  const plain = (name: string): string => name.toLowerCase().replace(/[\s-]+/g, '_')
  const rows = (await readCsv(path, ['persona_id', 'user_query'])).map((row) =>
    Object.fromEntries(Object.entries(row).map(([name, cell]) => [plain(name), cell])),
  )
  if (rows[0]?.user_query !== undefined) return rows
  throw new UserError(
    `${path} has no column "user_query". It must have the header of ` +
      "PersonaMem v2's benchmark.csv; version 1 is another benchmark.",
  )
}
