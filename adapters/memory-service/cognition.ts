import { z } from 'zod'
import type { Call, Memory, Query, Scope } from '../../src/kit.ts'
import { CallError, createHttp } from '../../src/kit.ts'
import { allPages, deleteAt } from '../shared/server.ts'
import { originsIn } from './conversation.ts'
import { type Extracted, watchExtraction } from './extraction.ts'
import type { Options } from './options.ts'
import type { User } from './users.ts'

const PAGE_SIZE = 200
const PROFILE = 'profile_context'

const value = z.object({
  content: z.string().optional(),
  statement: z.string().optional(),
  provenance: z.object({ entry_ids: z.array(z.string()).nullish() }).nullish(),
})
const item = z
  .object({
    id: z.string(),
    namespace: z.array(z.string()),
    score: z.number().nullish(),
    value: value.nullish(),
  })
  .transform(({ id, namespace, score, value }) => ({
    id,
    text: value?.content || value?.statement || '',
    score: score ?? undefined,
    entryIds: value?.provenance?.entry_ids ?? [],
    isProfile: namespace.at(-1) === PROFILE,
  }))
const page = z.object({ items: z.array(item).nullish(), afterCursor: z.string().nullish() })
const consolidated = z.object({ status: z.string(), message: z.string().optional() })
const indexRun = z.object({ stats: z.object({ failures: z.number().default(0) }) })
const indexStatus = z.object({ pending: z.number() })

/** The memories that the cognition processor extracts for one user. */
export interface Cognition {
  /** Call after each write, with the ids of its entries. */
  restart(entryIds: string[]): void
  ready(call: Call): Promise<boolean>
  search(query: Query, call: Call): Promise<Memory[]>
  list(call: Call): Promise<Memory[]>
  clear(call: Call): Promise<void>
}

export function createCognition(user: User, { state }: Scope, options: Options): Cognition {
  const namespace = ['user', user.id, options.namespace]
  const list = (call: Call) =>
    allPages(async (afterCursor?: string) => {
      const query = { namespacePrefix: namespace, limit: PAGE_SIZE, afterCursor }
      const path = '/admin/v1/memories'
      const reply = await user.admin({ method: 'GET', path, query, reply: page }, call)
      return { items: reply.items ?? [], next: reply.afterCursor }
    })
  const extraction = watchExtraction(
    async (call) => (await list(call)).filter(({ isProfile }) => !isProfile),
    state,
    options,
  )

  /** The processor writes the profile without an index, so no search finds it. */
  async function readProfile(call: Call): Promise<Extracted[]> {
    const query = { ns: [...namespace, PROFILE], key: 'latest' }
    const reply = item.transform((profile) => [profile])
    return user.http(
      { method: 'GET', path: '/v1/memories', query, reply, onStatus: { 404: [] } },
      call,
    )
  }

  /** A memory may cite a whole batch of turns: enough to date it, too many to count as evidence. */
  function toMemories(items: (Extracted & { score?: number })[]): Memory[] {
    const origins = originsIn(state)
    return items
      .filter(({ text }) => text)
      .map(({ id, text, score, entryIds }) => {
        const [first, ...others] = entryIds.map((entryId) => origins[entryId])
        const isOneSession = others.every((other) => other?.sessionId === first?.sessionId)
        const origin = isOneSession ? first : undefined
        return { id, text, score, sessionId: origin?.sessionId, time: origin?.time }
      })
  }

  return {
    restart(entryIds) {
      extraction.restart(entryIds)
      state.set('awaiting', 'extraction')
    },
    async ready(call) {
      if (state.get('awaiting') === 'extraction') {
        if (!(await extraction.isDone(call))) return false
        state.set('awaiting', 'profile')
      }
      if (state.get('awaiting') === 'profile') {
        if (options.profile) await makeProfile(user, options, call)
        state.set('awaiting', 'index')
      }
      if (state.get('awaiting') === 'index') {
        if (!(await isIndexed(user, call))) return false
        state.set('awaiting', null)
      }
      return true
    },
    async search({ text, topK }, call) {
      const profile = options.profile && topK > 1 ? await readProfile(call) : []
      const body = { namespace_prefix: namespace, query: text, limit: topK }
      const path = '/v1/memories/search'
      const { items } = await user.http(
        { method: 'POST', path, body, reply: page, idempotent: true },
        call,
      )
      const hits = (items ?? []).filter(({ isProfile }) => !isProfile)
      return toMemories([...hits.slice(0, topK - profile.length), ...profile])
    },
    list: async (call) => toMemories(await list(call)),
    async clear(call) {
      for (const { id } of await list(call)) {
        await deleteAt(user.admin, `/admin/v1/memories/${id}`, call)
      }
      state.set('awaiting', null)
    },
  }
}

async function makeProfile(user: User, { cognitionUrl }: Options, call: Call): Promise<void> {
  const processor = createHttp({
    service: 'The cognition processor',
    baseUrl: cognitionUrl,
    serverCure: 'Set MEMORY_SERVICE_COGNITION_URL, or the option profile: false.',
  })
  const path = `/api/consolidate/${user.id}`
  const { status, message } = await processor(
    { method: 'POST', path, reply: consolidated, idempotent: true },
    call,
  )
  if (status !== 'success') throw new CallError('permanent', `No profile was made: ${message}`)
}

/** Left to itself, the server embeds 100 memories every 30 seconds. */
async function isIndexed({ admin }: User, call: Call): Promise<boolean> {
  const path = '/admin/v1/memory-index'
  const { stats } = await admin(
    { method: 'POST', path: `${path}/trigger`, reply: indexRun, idempotent: true },
    call,
  )
  if (stats.failures > 0) {
    const message = `memory-service failed to index ${stats.failures} memories. Check its embedder.`
    throw new CallError('transient', message)
  }
  const status = await admin({ method: 'GET', path: `${path}/status`, reply: indexStatus }, call)
  return status.pending === 0
}
