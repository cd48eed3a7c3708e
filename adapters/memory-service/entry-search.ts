import { z } from 'zod'
import { type Call, type Http, type Query, shorten, terms, words } from '../../src/kit.ts'
import type { Options } from './options.ts'

const MAX_QUERY_CHARACTERS = 1000
const MAX_HITS = 1000
// Each word is a search, and the server allows a burst of ten.
const MAX_WORDS = 5

interface Hit {
  id: string
  score?: number
}

const hit = z
  .object({ entryId: z.string(), score: z.number().optional() })
  .transform(({ entryId, score }): Hit => ({ id: entryId, score }))
const found = z.object({ data: z.array(hit).nullish() }).transform(({ data }) => data ?? [])

/** The user's entries that match, best first. */
export async function searchEntries(
  http: Http,
  { text, topK }: Query,
  { searchType, wordByWord }: Options,
  call: Call,
): Promise<Hit[]> {
  function ask(query: string, limit: number): Promise<Hit[]> {
    // Grouped, the whole conversation would give one hit.
    const body = { query, searchType, limit, includeEntry: false, groupByConversation: false }
    const path = '/v1/conversations/search'
    return http({ method: 'POST', path, body, reply: found, idempotent: true }, call)
  }

  const question = shorten(text, MAX_QUERY_CHARACTERS)
  const hits = await ask(question, topK)
  if (hits.length > 0 || searchType === 'semantic' || !wordByWord) return hits

  // Full-text search needs every word in one turn, which few questions meet, and it has no "or".
  const votes = new Map<string, number>()
  for (const word of keywordsOf(question)) {
    const matches = await ask(word, MAX_HITS)
    // A word's matches share one vote, so a rare word counts for more.
    for (const { id } of matches) votes.set(id, (votes.get(id) ?? 0) + 1 / matches.length)
  }
  return [...votes]
    .map(([id, score]) => ({ id, score }))
    .sort((a, b) => b.score - a.score)
    .slice(0, topK)
}

/** The longest words that carry meaning. */
function keywordsOf(text: string): string[] {
  return [...new Set(words(text))]
    .filter((word) => terms(word).length > 0)
    .sort((a, b) => b.length - a.length)
    .slice(0, MAX_WORDS)
}
