import { z } from 'zod'
import type { Adapter, Call, Http, Memory, Scope, Store } from '../../src/kit.ts'
import {
  batches,
  createHttp,
  optionOrEnv,
  trackJobs,
  withDate,
  withSpeaker,
} from '../../src/kit.ts'
import { serverSessions } from '../shared/origins.ts'
import { allPages } from '../shared/server.ts'
import { briefing, watchExtraction } from './extraction.ts'
import { MAX_RESULTS, type RedisOptions } from './shared.ts'

const DEFAULT_STABLE_MS = 30_000

const workingMemory = z.object({
  messages: z.array(z.object({ discrete_memory_extracted: z.enum(['t', 'f']) })),
})
const results = z.object({
  memories: z.array(
    z.object({
      id: z.string(),
      text: z.string(),
      session_id: z.string().nullish(),
      score: z.number().nullish(),
    }),
  ),
})

export function server(options: RedisOptions): Omit<Adapter, 'name'> {
  const apiKey = optionOrEnv(options.apiKey, 'REDIS_AGENT_MEMORY_API_KEY')
  const http = createHttp({
    service: 'Redis Agent Memory',
    baseUrl: optionOrEnv(options.baseUrl, 'REDIS_AGENT_MEMORY_URL') ?? 'http://localhost:8000',
    headers: apiKey ? { authorization: `Bearer ${apiKey}` } : {},
    keyCure: 'Check REDIS_AGENT_MEMORY_API_KEY.',
    serverCure:
      'With Python 3.12, run `pip install agent-memory-server "mcp<2"` and ' +
      '`agent-memory api --task-backend=asyncio`, or set REDIS_AGENT_MEMORY_URL.',
  })
  const { stableMs = DEFAULT_STABLE_MS } = options
  return { version: 'open-source server', open: (scope) => openStore(http, scope, stableMs) }
}

function openStore(http: Http, scope: Scope, stableMs: number): Store {
  const sessions = serverSessions(scope)
  // A namespace would not isolate: a search that finds nothing is repeated without it.
  const owner = { user_id: scope.id }
  const session = (id: string) => ({ path: `/v1/working-memory/${id}`, query: owner })

  async function find(fields: object, call: Call): Promise<Memory[]> {
    // With the recency boost, ranking would depend on the clock and on earlier searches.
    const body = { ...fields, user_id: { eq: scope.id }, recency_boost: false }
    const path = '/v1/long-term-memory/search'
    const reply = await http({ method: 'POST', path, body, reply: results, idempotent: true }, call)
    return sessions.trace(
      reply.memories.map(({ id, text, session_id, score }) => ({
        id,
        text,
        score: score ?? undefined,
        sessionId: session_id ?? undefined,
      })),
    )
  }
  const list = (call: Call) =>
    allPages(async (offset = 0) => {
      const items = await find({ text: '', limit: MAX_RESULTS, offset }, call)
      return { items, next: items.length === MAX_RESULTS ? offset + MAX_RESULTS : undefined }
    })
  const extraction = trackJobs(scope.state, async (id, call) => {
    const { messages } = await http({ method: 'GET', ...session(id), reply: workingMemory }, call)
    return messages.every((one) => one.discrete_memory_extracted === 't') ? 'done' : 'pending'
  })
  // Messages are marked as extracted before their memories are merged and indexed.
  const indexing = watchExtraction(scope, list, { stableMs, settleMs: stableMs * 4 })

  return {
    async add(added, call) {
      if (added.turns.length === 0) return
      const { id } = sessions.enter(added)
      // The extractor sees nothing of a message but its role and text.
      const turns = added.turns.map((turn) => ({
        role: turn.role,
        content: withDate(withSpeaker(turn), added),
      }))
      const content = briefing(added)
      const messages = [...(content ? [{ role: 'system', content }] : []), ...turns]
      const body = { ...owner, messages }
      await http({ method: 'PUT', path: session(id).path, body, idempotent: false }, call)
      extraction.track(id)
      indexing.expect(added)
    },
    ready: async (call) => (await extraction.ready(call)) && indexing.ready(call),
    search: ({ text, topK }, call) => find({ text, limit: topK }, call),
    list,
    async clear(call) {
      for (const id of sessions.ids()) await http({ method: 'DELETE', ...session(id) }, call)
      for (const batch of batches(await list(call), MAX_RESULTS)) {
        const query = { memory_ids: batch.flatMap(({ id }) => id ?? []) }
        await http({ method: 'DELETE', path: '/v1/long-term-memory', query }, call)
      }
    },
  }
}
