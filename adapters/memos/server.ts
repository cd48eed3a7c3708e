import { z } from 'zod'
import { createHttp, type Http } from '../../src/adapter/http.ts'
import { optionOrEnv } from '../../src/adapter/require.ts'
import type { Adapter, Call, Memory, Scope, Store } from '../../src/adapter/types.ts'
import { CallError } from '../../src/support/errors.ts'
import { sessionLog } from '../shared/session-log.ts'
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
  metadata: z.object({ session_id: z.string().nullish(), relativity: z.number().nullish() }),
})
const cubes = z
  .array(z.object({ memories: z.array(node) }))
  .transform((all) => all.flatMap((cube) => cube.memories).map(toMemory))
const found = z
  .object({ data: z.object({ text_mem: cubes, pref_mem: cubes.nullish() }) })
  .transform(({ data }): Found => ({ facts: data.text_mem, preferences: data.pref_mem ?? [] }))
const deletion = z.object({ message: z.string(), data: z.object({ status: z.string() }) })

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

function openStore(http: Http, { id, state }: Scope, options: MemosOptions): Store {
  const sessions = sessionLog(state)
  const target = { user_id: id, writable_cube_ids: [id] }

  function read<Reply>(path: string, body: object, reply: z.ZodType<Reply>, call: Call) {
    return http({ method: 'POST', path, body, reply, idempotent: true }, call)
  }

  return {
    async add(session, call) {
      sessions.note(session)
      for (const messages of messageBatches(session)) {
        const body = { ...target, session_id: session.id, messages, async_mode: 'sync' }
        await http({ method: 'POST', path: '/product/add', body }, call)
      }
    },
    async search({ text, topK, time, localTime }, call) {
      const preferences = preferenceCount(topK, options)
      const body = {
        user_id: id,
        readable_cube_ids: [id],
        query: text,
        reference_time: localTime ?? time,
        mode: options.mode,
        relativity: options.threshold,
        top_k: topK,
        include_preference: preferences > 0,
        pref_top_k: preferences,
        search_tool_memory: false,
        include_skill_memory: false,
      }
      return sessions.date(withinTopK(await read('/product/search', body, found, call), topK))
    },
    async list(call) {
      const body = { mem_cube_id: id, include_tool_memory: false, include_skill_memory: false }
      const { facts, preferences } = await read('/product/get_memory', body, found, call)
      return sessions.date([...facts, ...preferences])
    },
    async clear(call) {
      const { message, data } = await read('/product/delete_memory', target, deletion, call)
      if (data.status === 'success') return
      throw new CallError('permanent', `MemOS did not delete ${id}: ${message}`)
    },
  }
}
