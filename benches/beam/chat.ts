import { createHash } from 'node:crypto'
import type { Tier } from '../../datasets/catalogue/beam.ts'
import type { Awaitable } from '../../src/contract/adapter.ts'
import { readItems } from '../../src/data/items.ts'
import { remember } from '../../src/data/remember.ts'
import { hashOf } from '../../src/support/hash.ts'
import { countCharacters } from '../shared/history.ts'
import { type Batch, chatPartSchema, sessionId, sessionsOf } from './batches.ts'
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
