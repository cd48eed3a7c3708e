import { z } from 'zod'
import type { Adapter, Call, Http, Memory, Scope, Store } from '../../src/kit.ts'
import { CallError, createHttp, optionOrEnv } from '../../src/kit.ts'
import { sessionLog } from '../shared/origins.ts'
import {
  type Found,
  type MemosOptions,
  messageBatches,
  preferenceCount,
  withinTopK,
} from './shared.ts'

const node = z.object({
  id: z.string(),
  memory: z.string(),
  metadata: z.object({
    session_id: z.string().nullish(),
    relativity: z.number().nullish(),
    status: z.string().nullish(),
  }),
})
const cubes = z
  .array(z.object({ memories: z.array(node) }))
  .transform((all) => all.flatMap((cube) => cube.memories))
  // A memory that was merged into a newer one is still listed.
  .transform((nodes) =>
    nodes.filter(({ metadata }) => metadata.status !== 'archived').map(toMemory),
  )
const found = z
  .object({ data: z.object({ text_mem: cubes, pref_mem: cubes.nullish() }) })
  .transform(({ data }): Found => ({ facts: data.text_mem, preferences: data.pref_mem ?? [] }))
const storedCount = z.object({ data: z.array(z.unknown()) }).transform(({ data }) => data.length)

function toMemory({ id, memory, metadata }: z.output<typeof node>): Memory {
  const { session_id, relativity } = metadata
  return { id, text: memory, sessionId: session_id ?? undefined, score: relativity ?? undefined }
}

export function server(options: MemosOptions): Omit<Adapter, 'name'> {
  const http = createHttp({
    service: 'MemOS',
    baseUrl: optionOrEnv(options.baseUrl, 'MEMOS_BASE_URL') ?? 'http://localhost:8001',
    serverCure: 'Start the MemOS server (memos.api.server_api), or set MEMOS_BASE_URL.',
  })
  return {
    version: `server, ${options.mode} search`,
    traits: { readiness: 'immediate', maxTopK: undefined },
    open: (scope) => openStore(http, scope, options),
  }
}

/** The server logs what goes wrong and answers 200, so an empty reply is never taken on trust. */
function openStore(http: Http, { id, state }: Scope, options: MemosOptions): Store {
  const sessions = sessionLog(state)
  const target = (cube: string) => ({ user_id: cube, writable_cube_ids: [cube] })

  function read(path: string, body: object, call: Call): Promise<Found> {
    return http({ method: 'POST', path, body, reply: found, idempotent: true }, call)
  }

  function write(cube: string, content: object, call: Call): Promise<number> {
    const body = { ...target(cube), ...content, async_mode: 'sync' }
    return http({ method: 'POST', path: '/product/add', body, reply: storedCount }, call)
  }

  function find(cube: string, search: object, call: Call): Promise<Found> {
    const kinds = { search_tool_memory: false, include_skill_memory: false }
    const body = { user_id: cube, readable_cube_ids: [cube], ...kinds, ...search }
    return read('/product/search', body, call)
  }

  function contents(cube: string, call: Call): Promise<Found> {
    const body = { mem_cube_id: cube, include_tool_memory: false, include_skill_memory: false }
    return read('/product/get_memory', body, call)
  }

  /** Version 2.0.33 deletes, and then reports a failure. So the list decides. */
  async function empty(cube: string, call: Call): Promise<void> {
    const path = '/product/delete_memory'
    await http({ method: 'POST', path, body: target(cube), idempotent: true }, call)
    const { facts, preferences } = await contents(cube, call)
    if (facts.length + preferences.length === 0) return
    throw new CallError('permanent', `MemOS did not delete ${cube}. Its log has the reason.`)
  }

  /** A `fast` write keeps its text as it is, so only a broken server cannot find it again. */
  async function requireWorkingServer(call: Call): Promise<void> {
    const cube = `${id}-probe`
    const query = 'This checks that MemOS can store a memory.'
    await write(cube, { messages: [{ role: 'user', content: query }], mode: 'fast' }, call)
    const { facts } = await find(cube, { query, mode: 'fast', dedup: 'no', relativity: 0 }, call)
    await empty(cube, call)
    if (facts.length > 0) return
    throw new CallError('transient', 'MemOS stores nothing. Check its embedder and its log.')
  }

  return {
    async add(session, call) {
      sessions.note(session)
      for (const messages of messageBatches(session)) {
        const content = { session_id: session.id, messages }
        if ((await write(id, content, call)) > 0) continue
        // Either there was nothing to remember, or a model failed.
        await requireWorkingServer(call)
        await write(id, content, call)
      }
    },
    async search({ text, topK, time, localTime }, call) {
      const preferences = preferenceCount(topK, options)
      const search = {
        query: text,
        reference_time: localTime ?? time,
        mode: options.mode,
        dedup: options.dedup,
        relativity: options.threshold,
        top_k: topK,
        include_preference: preferences > 0,
        pref_top_k: preferences,
      }
      const hits = await find(id, search, call)
      // With no threshold and no model to filter them, the nearest facts always come back.
      const isSuspect =
        hits.facts.length === 0 && options.threshold === 0 && options.mode === 'fast'
      if (isSuspect && (await contents(id, call)).facts.length > 0) {
        throw new CallError(
          'transient',
          'MemOS found nothing among its memories, which is how it reports a failed search. ' +
            'Check its embedder and its log. On PostgreSQL, set the option dedup: "no".',
        )
      }
      return sessions.date(withinTopK(hits, topK))
    },
    async list(call) {
      const { facts, preferences } = await contents(id, call)
      return sessions.date([...facts, ...preferences])
    },
    clear: (call) => empty(id, call),
  }
}
