import { z } from 'zod'
import type { Call, Memory, Query, Scope, ScopeState, Session } from '../../src/kit.ts'
import { splitLongTurns, withDate, withSpeaker } from '../../src/kit.ts'
import { allPages } from '../shared/server.ts'
import { roleOf } from '../shared/turns.ts'
import { searchEntries } from './entry-search.ts'
import type { Options } from './options.ts'
import type { User } from './users.ts'

// An entry takes 100,000, with the date and the speaker.
const MAX_TURN_CHARACTERS = 99_000
const PAGE_SIZE = 200

const entry = z.object({
  id: z.string(),
  content: z.array(z.object({ text: z.string() })),
  indexedAt: z.string().nullish(),
})
const entries = z.object({ data: z.array(entry), afterCursor: z.string().nullish() })

type Origins = Record<string, Pick<Memory, 'turnIds' | 'sessionId' | 'time'>>

/** Where each entry came from, by its id. */
export const originsIn = (state: ScopeState): Origins => state.get('origins') ?? {}

/** The raw turns of one conversation. */
export interface Conversation {
  /** Gives the ids of the new entries. */
  append(session: Session, call: Call): Promise<string[]>
  ready(call: Call): Promise<boolean>
  search(query: Query, call: Call): Promise<Memory[]>
  list(call: Call): Promise<Memory[]>
}

export function conversationOf(
  id: string,
  { http }: User,
  { state }: Scope,
  options: Options,
): Conversation {
  const path = `/v1/conversations/${id}/entries`
  // A hit of semantic search has an entry's id and only the start of its text.
  const texts = new Map<string, string>()

  async function list(call: Call): Promise<Memory[]> {
    const all = await allPages(async (afterCursor?: string) => {
      const query = { limit: PAGE_SIZE, afterCursor }
      const page = await http({ method: 'GET', path, query, reply: entries }, call)
      return { items: page.data, next: page.afterCursor }
    })
    for (const { id, content } of all) texts.set(id, content.map(({ text }) => text).join('\n'))
    return toMemories(all.map(({ id }) => ({ id })))
  }

  function toMemories(hits: { id: string; score?: number }[]): Memory[] {
    const origins = originsIn(state)
    return hits.flatMap((hit) => {
      const text = texts.get(hit.id)
      return text === undefined ? [] : { ...origins[hit.id], ...hit, text }
    })
  }

  return {
    async append(session, call) {
      const added: Origins = {}
      for (const turn of splitLongTurns(session.turns, MAX_TURN_CHARACTERS)) {
        const text = withDate(withSpeaker(turn), session)
        const content = [{ role: roleOf(turn) === 'assistant' ? 'AI' : 'USER', text }]
        const body = { channel: 'history', contentType: 'history', content, indexedContent: text }
        const saved = await http({ method: 'POST', path, body, reply: entry }, call)
        added[saved.id] = { turnIds: [turn.id], sessionId: session.id, time: session.time }
        if (!options.cognition) texts.set(saved.id, text)
      }
      state.set('origins', { ...originsIn(state), ...added })
      return Object.keys(added)
    },
    // The server embeds turns oldest first, and stamps each one.
    async ready(call) {
      if (options.searchType === 'fulltext') return true
      const query = { tail: true, limit: 1 }
      const { data } = await http({ method: 'GET', path, query, reply: entries }, call)
      return data.every(({ indexedAt }) => indexedAt)
    },
    async search(query, call) {
      const hits = await searchEntries(http, query, options, call)
      if (hits.some((hit) => !texts.has(hit.id))) await list(call)
      return toMemories(hits)
    },
    list,
  }
}
