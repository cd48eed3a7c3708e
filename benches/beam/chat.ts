import { createHash } from 'node:crypto'
import { z } from 'zod'
import type { Tier } from '../../datasets/catalogue/beam.ts'
import type { Awaitable } from '../../src/contract/adapter.ts'
import type { HistorySession } from '../../src/contract/benchmark.ts'
import {
  dateField,
  integerField,
  optionalField,
  roleField,
  textField,
} from '../../src/data/fields.ts'
import { readItems } from '../../src/data/items.ts'
import { remember } from '../../src/data/remember.ts'
import { hashOf } from '../../src/support/hash.ts'
import { countCharacters } from '../../src/text/tokens.ts'
import type { ProbingQuestion } from './questions.ts'

/** Raise it when an outline or a question changes shape, so that cached ones are made again. */
export const INDEX_VERSION = 1

/** What is kept of a history while it is not in flight. */
export interface Outline {
  /** The same for every file format. */
  hash: string
  characters: number
  sessionCount: number
  /** The session of each message that a question cites. */
  citedSessions: Record<number, string>
}

export interface Chat {
  questions: ProbingQuestion[]
  outline: Outline
  batches(): Awaitable<Batch[]>
}

/** A chat that has been found, and is read only if it is selected. */
export interface ChatSource {
  /** `undefined` when the path of a user's file does not tell. */
  tier: Tier | undefined
  id: string
  /** The file or folder that holds it. */
  path: string
  /** The shortened chat that lies beside it. */
  shortenedPath?: string
  open(): Awaitable<Chat>
}

export function outlineOf(batches: Batch[], questions: ProbingQuestion[]): Outline {
  const cited = new Set(questions.flatMap((question) => question.citedIds))
  const citedSessions = batches.flatMap(({ messages }, position) =>
    messages.filter(({ id }) => cited.has(id)).map(({ id }) => [id, sessionId(position)]),
  )
  const sessions = sessionsOf(batches)
  const hash = createHash('sha256')
  for (const session of sessions) hash.update(JSON.stringify(session))
  return {
    hash: hash.digest('hex'),
    characters: countCharacters(sessions),
    sessionCount: sessions.length,
    citedSessions: Object.fromEntries(citedSessions),
  }
}

export async function openChatFile(
  path: string,
  questions: ProbingQuestion[],
  cacheDir: string,
): Promise<Chat> {
  const batches = async () => (await readItems(path, chatPartSchema)).items.flat()
  const purpose = ['beam', INDEX_VERSION, hashOf(questions)]
  const outline = await remember({ path, cacheDir, purpose }, async () =>
    outlineOf(await batches(), questions),
  )
  return { questions, outline, batches }
}

const messageSchema = z.object({
  id: integerField,
  role: roleField,
  content: textField,
  time_anchor: optionalField(dateField),
})

/** A batch is a session. */
export interface Batch {
  time: string | undefined
  messages: z.output<typeof messageSchema>[]
}

const flatBatchSchema = z.array(messageSchema).transform((messages) => [batchOf(messages)])

const batchSchema = z
  .object({ time_anchor: optionalField(dateField), turns: z.array(z.array(messageSchema)) })
  .transform((batch) => [batchOf(batch.turns.flat(), batch.time_anchor)])

const plansSchema = z
  .record(z.string().regex(/^plan-\d+$/), z.array(batchSchema).nullable())
  .transform((plans) =>
    Object.entries(plans)
      .sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }))
      .flatMap(([, batches]) => batches?.flat() ?? []),
  )

/**
 * One element of a chat: a batch of turns (repository), a list of messages (Parquet) or plans of
 * batches (10M). The shape picks the schema, since a union's error would not name the bad field.
 */
export const chatPartSchema = z.unknown().transform((part, context): Batch[] => {
  const result = schemaOf(part).safeParse(part, { reportInput: true })
  if (result.success) return result.data
  context.issues.push(...(result.error.issues as z.core.$ZodRawIssue[]))
  return z.NEVER
})

function schemaOf(part: unknown): z.ZodType<Batch[]> {
  if (Array.isArray(part)) return flatBatchSchema
  return Object.keys(part ?? {}).some((key) => key.startsWith('plan-')) ? plansSchema : batchSchema
}

// Upstream leaves the batch's own date empty and puts it on the first message.
function batchOf(messages: Batch['messages'], time?: string): Batch {
  return { time: messages.find((message) => message.time_anchor)?.time_anchor ?? time, messages }
}

export function turnId(sessionId: string, messageId: number): string {
  return `${sessionId}:${messageId}`
}

export function sessionId(position: number): string {
  return `s${position + 1}`
}

export function sessionsOf(batches: Batch[]): HistorySession[] {
  return batches.map(({ time, messages }, position) => ({
    id: sessionId(position),
    time,
    turns: messages.map(({ id, role, content }) => ({
      id: turnId(sessionId(position), id),
      role,
      text: content,
    })),
  }))
}
