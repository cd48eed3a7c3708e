import { z } from 'zod'
import type { Adapter, Call, Http, Scope, Store } from '../../src/kit.ts'
import { batches, CallError, createHttp, requireEnv, withDate, withSpeaker } from '../../src/kit.ts'
import { serverSessions } from '../shared/origins.ts'
import { allPages, deleteAt } from '../shared/server.ts'
import { roleOf } from '../shared/turns.ts'
import { briefing, watchExtraction } from './extraction.ts'
import { MAX_RESULTS, type RedisOptions } from './shared.ts'

// Longer than a store's default extraction cadence of 300 s.
const DEFAULT_STABLE_MS = 330_000

const results = z.object({
  items: z.array(z.object({ id: z.string(), text: z.string(), sessionId: z.string().nullish() })),
  nextPageToken: z.string().nullish(),
})
const deletion = z.object({ errors: z.array(z.object({ error: z.string() })).nullish() })

export function platform(options: RedisOptions): Omit<Adapter, 'name'> {
  const setting = (option: string | undefined, name: string): string =>
    requireEnv('redis-agent-memory', option, `REDIS_AGENT_MEMORY_${name}`)
  const address = setting(options.baseUrl, 'URL').replace(/\/+$/, '')
  const http = createHttp({
    service: 'Redis Agent Memory',
    baseUrl: `${address}/v1/stores/${encodeURIComponent(setting(options.storeId, 'STORE_ID'))}`,
    headers: { authorization: `Bearer ${setting(options.apiKey, 'API_KEY')}` },
    keyCure: 'Check REDIS_AGENT_MEMORY_API_KEY and REDIS_AGENT_MEMORY_STORE_ID.',
  })
  const { stableMs = DEFAULT_STABLE_MS } = options
  return { version: 'platform v1', open: (scope) => openStore(http, scope, stableMs) }
}

function openStore(http: Http, scope: Scope, stableMs: number): Store {
  const sessions = serverSessions(scope)

  async function find(fields: object, call: Call) {
    const body = { ...fields, filter: { ownerId: { eq: scope.id } } }
    const path = '/long-term-memory/search'
    const reply = await http({ method: 'POST', path, body, reply: results, idempotent: true }, call)
    const items = reply.items.map(({ id, text, sessionId }) => ({
      id,
      text,
      sessionId: sessionId ?? undefined,
    }))
    return { items: sessions.trace(items), next: reply.nextPageToken }
  }
  const list = (call: Call) =>
    allPages((pageToken?: string) => find({ limit: MAX_RESULTS, pageToken }, call))
  const extraction = watchExtraction(scope, list, { stableMs, settleMs: stableMs * 2 })

  return {
    async add(session, call) {
      if (session.turns.length === 0) return
      const { id, startMs } = sessions.enter(session)
      const opening = briefing(session)
      const events = session.turns.map((turn) => ({
        role: roleOf(turn),
        text: withDate(withSpeaker(turn), session),
      }))
      if (opening) events.unshift({ role: 'system', text: opening })
      for (const [index, { role, text }] of events.entries()) {
        const body = {
          sessionId: id,
          // A session's first actor owns its memories, so speakers are named in the text.
          actorId: scope.id,
          role: role.toUpperCase(),
          content: [{ text }],
          createdAt: new Date(startMs + index).toISOString(),
        }
        await http({ method: 'POST', path: '/session-memory/events', body }, call)
      }
      extraction.expect(session)
    },
    ready: extraction.ready,
    search: async ({ text, topK }, call) =>
      (await find({ text, limit: topK, similarityThreshold: 0 }, call)).items,
    list,
    async clear(call) {
      // Sessions go first, so that nothing more is extracted from them.
      for (const id of sessions.ids()) await deleteAt(http, `/session-memory/${id}`, call)
      for (const batch of batches(await list(call), MAX_RESULTS)) {
        const body = { memoryIds: batch.map(({ id }) => id) }
        const path = '/long-term-memory'
        const { errors } = await http({ method: 'DELETE', path, body, reply: deletion }, call)
        if (errors?.[0]) {
          const reason = `${errors.length} memories were not deleted: ${errors[0].error}`
          throw new CallError('transient', reason)
        }
      }
    },
  }
}
