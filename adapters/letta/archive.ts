import { z } from 'zod'
import type { Call, Http, Memory, Scope, Store } from '../../src/kit.ts'
import { batches } from '../../src/kit.ts'
import {
  metadataOf,
  type Origin,
  type Origins,
  originIn,
  originOf,
  sessionFields,
} from '../shared/origins.ts'
import { type AssignedId, assignedId, deleteAt } from '../shared/server.ts'
import { spokenParts } from '../shared/turns.ts'

// A passage holds 8,192 tokens, and in some scripts a character is a token.
const MAX_PASSAGE_CHARACTERS = 8000
const PASSAGES_PER_REQUEST = 100

const created = z.object({ id: z.string() })
export const passage = z
  .object({
    id: z.string(),
    text: z.string(),
    metadata: sessionFields.extend({ turn_id: z.string().optional() }).nullish(),
  })
  .transform(
    ({ id, text, metadata }): Memory => ({
      id,
      text,
      ...originOf(metadata),
      turnIds: metadata?.turn_id ? [metadata.turn_id] : undefined,
    }),
  )
const hits = z.array(
  z
    .object({ passage, score: z.number() })
    .transform((hit) => ({ ...hit.passage, score: hit.score })),
)

export async function post(http: Http, path: string, body: object, call: Call): Promise<string> {
  return (await http({ method: 'POST', path, body, reply: created }, call)).id
}

export function archiveOf(http: Http, { id, state }: Scope, embedding?: string): AssignedId {
  return assignedId(state, 'archive', (call) =>
    post(http, '/v1/archives/', { name: id, embedding }, call),
  )
}

/** Hits from Letta's vector index have no metadata, so each passage's origin is kept here. */
export function openArchive(
  http: Http,
  archive: AssignedId,
  origins: Origins,
): Required<Pick<Store, 'add' | 'search' | 'clear'>> {
  return {
    async add(session, call) {
      const path = `/v1/archives/${await archive.ensure(call)}/passages/batch`
      const parts = spokenParts(session.turns, MAX_PASSAGE_CHARACTERS)
      for (const turns of batches(parts, PASSAGES_PER_REQUEST)) {
        const passages = turns.map((turn) => ({
          text: turn.text,
          created_at: session.time,
          metadata: { ...metadataOf(session), turn_id: turn.id },
        }))
        const reply = z.array(created).length(turns.length, 'expected one passage for each turn')
        const stored = await http({ method: 'POST', path, body: { passages }, reply }, call)
        const originAt = (index: number): Origin => ({
          ...originIn(session),
          turnIds: [String(turns[index]?.id)],
        })
        origins.note(stored.map(({ id }, index) => [id, originAt(index)]))
      }
    },
    async search({ text, topK }, call) {
      // Without an id, Letta would search the whole organisation.
      if (!archive.get()) return []
      const body = { query: text, archive_id: archive.get(), limit: topK }
      const path = '/v1/passages/search'
      return origins.trace(
        await http({ method: 'POST', path, body, reply: hits, idempotent: true }, call),
      )
    },
    clear: (call) => archive.release((id) => deleteAt(http, `/v1/archives/${id}`, call)),
  }
}
