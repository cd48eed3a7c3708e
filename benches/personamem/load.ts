import { z } from 'zod'
import type {
  Dataset,
  HistorySession,
  LoadContext,
  Question,
  Scenario,
} from '../../src/contract/benchmark.ts'
import { roleField, textField } from '../../src/data/fields.ts'
import { readItems } from '../../src/data/items.ts'
import { UserError } from '../../src/support/errors.ts'
import { hashOf } from '../../src/support/hash.ts'
import { weightedLength } from '../../src/text/tokens.ts'
import { labelled, pythonShuffle } from './choice.ts'
import { type Row, readRows, textKey } from './rows.ts'
import { type Options, openSource, SIZES, type Size } from './source.ts'

export interface Choices {
  /** In the order shown. */
  choices: string[]
  rightIndex: number
}

interface Persona {
  id: string
  historyLink: string
  /** By their number in the whole file, from 0. */
  rows: Map<number, Row>
}

export async function load(context: LoadContext<Options>): Promise<Dataset<Choices>> {
  const { options, cacheDir } = context
  const size = sizeOf(context)
  const source = await openSource(context)
  const rows = await readRows(source.questionsPath, size, cacheDir)
  const personas = groupByPersona(rows, source.questionsPath)
  const paths = await source.follow(personas.map((persona) => persona.historyLink))

  const scenarios: Scenario<Choices>[] = []
  const hashes = [hashOf(rows)]
  let emptyMessages = 0
  for (const [index, persona] of personas.entries()) {
    const read = () => readHistory(paths[index] as string, options)
    const history = await read()
    hashes.push(history.hash)
    emptyMessages += history.emptyMessages
    scenarios.push({
      ...outline(persona, history.sessions),
      sessions: async () => (await read()).sessions,
    })
  }
  const questions = scenarios.flatMap(({ steps }) => steps.flatMap((step) => step.questions))
  const unplaced = questions.filter((question) => !question.evidence).length
  const notes = [
    unplaced > 0 && `Questions whose evidence was not found in the history: ${unplaced}.`,
    options.systemMessage === 'keep' &&
      'The system message, which describes the whole persona, was ingested.',
    emptyMessages > 0 && `Messages without text, left out: ${emptyMessages}.`,
  ]
  return {
    hash: hashOf(hashes),
    scenarios,
    notes: notes.filter((note) => note !== false),
    shareable: context.split !== 'custom',
  }
}

function sizeOf({ split, options }: LoadContext<Options>): Size {
  const named = SIZES.find((size) => size === split)
  if (named && options.size && options.size !== named) {
    throw new UserError(
      `The split is ${named}, but the option "size" says ${options.size}. ` +
        `It is meant for your own files: remove it, and set MEMTRIAL_SPLIT=${options.size}.`,
    )
  }
  return named ?? options.size ?? '32k'
}

function groupByPersona(rows: Row[], path: string): Persona[] {
  const personas = new Map<number, Persona>()
  for (const [number, row] of rows.entries()) {
    const { historyLink } = row
    const persona = personas.get(row.persona) ?? {
      id: `persona-${row.persona}`,
      historyLink,
      rows: new Map(),
    }
    if (persona.historyLink !== historyLink) {
      throw new UserError(
        `${path}, data row ${number + 1}: persona ${row.persona} links to another history than ` +
          'in its earlier rows. Give each persona one history.',
      )
    }
    persona.rows.set(number, row)
    personas.set(row.persona, persona)
  }
  return [...personas.values()]
}

function outline(
  persona: Persona,
  sessions: HistorySession[],
): Omit<Scenario<Choices>, 'sessions'> {
  const turns = sessions.flatMap((session) => session.turns)
  // A text that occurs twice cannot tell which turn the snippet means.
  const turnIds = new Map<string, string[]>()
  for (const { id, text } of turns) {
    const key = textKey(text)
    turnIds.set(key, turnIds.has(key) ? [] : [id])
  }
  const questions = [...persona.rows].map(([number, row]) =>
    questionOf(
      row,
      number,
      row.snippet.flatMap((key) => turnIds.get(key) ?? []),
    ),
  )
  return {
    id: persona.id,
    speakers: ['user', 'assistant'],
    steps: [{ sessionCount: sessions.length, questions }],
    characters: turns.reduce((sum, { text }) => sum + weightedLength(text), 0),
  }
}

function questionOf(row: Row, number: number, turnIds: string[]): Question<Choices> {
  const order = pythonShuffle([...row.choices.keys()], number)
  const choices = order.map((index) => row.choices[index] as string)
  const rightIndex = order.indexOf(0)
  return {
    id: String(number),
    category: row.category,
    tags: row.tags,
    text: row.query,
    gold: labelled(choices, rightIndex),
    ...(turnIds.length > 0 && { evidence: { turnIds } }),
    data: { choices, rightIndex },
  }
}

const historySchema = z.object({
  chat_history: z.array(z.object({ role: roleField, content: textField.nullish() })),
})

export interface History {
  hash: string
  sessions: HistorySession[]
  emptyMessages: number
}

async function readHistory(path: string, options: Options): Promise<History> {
  const { hash, items } = await readItems(path, historySchema)
  if (items.length > 1) {
    throw new UserError(
      `${path} holds ${items.length} histories. Give each persona a file of its own.`,
    )
  }
  const turns = items
    .flatMap((item) => item.chat_history)
    .map(({ role, content }, index) => ({ id: `m${index}`, role, text: content ?? '' }))
  const sessions: HistorySession[] = []
  // As in OmniMemEval, the cuts are made before any message is dropped.
  for (let start = 0; start < turns.length; start += options.sessionMessages) {
    const kept = turns
      .slice(start, start + options.sessionMessages)
      .filter(
        ({ role, text }) => text.trim() && (role !== 'system' || options.systemMessage === 'keep'),
      )
    if (kept.length > 0) sessions.push({ id: `s${sessions.length + 1}`, turns: kept })
  }
  return { hash, sessions, emptyMessages: turns.filter(({ text }) => !text.trim()).length }
}
