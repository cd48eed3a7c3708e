import { z } from 'zod'
import type {
  Adapter,
  Call,
  FailureKind,
  Http,
  JobStatus,
  Memory,
  Scope,
  Store,
} from '../../src/kit.ts'
import {
  CallError,
  createHttp,
  optionOrEnv,
  requireEnv,
  shorten,
  trackJobs,
} from '../../src/kit.ts'
import { sessionLog } from '../shared/origins.ts'
import { allPages } from '../shared/server.ts'
import { type MemosOptions, messageBatches, preferenceCount, withinTopK } from './shared.ts'

const CHINA_URL = 'https://memos.memtensor.cn/api/openmem/v1'
const GLOBAL_URL = 'https://api.memt.ai/platform/api/openmem/v1'
const PAGE_SIZE = 50
// The limit is 4,000 tokens, and in some scripts a character is a token.
const MAX_QUERY_CHARACTERS = 4000
const UNKNOWN_USER = 40308
const KEY_OR_QUOTA = [40100, 40130, 40132, 40300, 40304]
const RATE_LIMIT = 40309

const detail = z.object({
  id: z.string().nullish(),
  conversation_id: z.string().nullish(),
  relativity: z.number().nullish(),
})
const toMemory = (item: z.output<typeof detail>, text: string): Memory => ({
  id: item.id ?? undefined,
  text,
  sessionId: item.conversation_id ?? undefined,
  score: item.relativity ?? undefined,
})
const found = z
  .object({
    memory_detail_list: z.array(detail.extend({ memory_value: z.string() })).nullish(),
    preference_detail_list: z.array(detail.extend({ preference: z.string() })).nullish(),
    pages: z.number().nullish(),
  })
  .transform((data) => ({
    facts: (data.memory_detail_list ?? []).map((one) => toMemory(one, one.memory_value)),
    preferences: (data.preference_detail_list ?? []).map((one) => toMemory(one, one.preference)),
    pages: data.pages ?? 1,
  }))
const succeeded = z.object({ success: z.literal(true, 'MemOS reports a failure') })
const task = z.object({ status: z.string() })
const queued = succeeded.extend({ ...task.shape, task_id: z.string() })
const polled = z.union([task, z.tuple([task]).transform(([only]) => only)])

export function cloud(options: MemosOptions): Omit<Adapter, 'name'> {
  const isGlobal = /^(true|1|yes)$/i.test(process.env.MEMOS_IS_GLOBAL ?? '')
  const http = createHttp({
    service: 'MemOS',
    baseUrl: optionOrEnv(options.baseUrl, 'MEMOS_BASE_URL') ?? (isGlobal ? GLOBAL_URL : CHINA_URL),
    headers: { authorization: `Token ${requireEnv('memos', options.apiKey, 'MEMOS_API_KEY')}` },
    keyCure: 'Check MEMOS_API_KEY and MEMOS_IS_GLOBAL.',
  })
  return { version: 'cloud v1', open: (scope) => openStore(http, scope, options) }
}

function openStore(http: Http, scope: Scope, options: MemosOptions): Store {
  const user = { user_id: scope.id }
  const sessions = sessionLog(scope.state)

  function read<Data>(path: string, body: object, data: z.ZodType<Data>, call: Call) {
    return http({ method: 'POST', path, body, reply: envelope(data), idempotent: true }, call)
  }
  const jobs = trackJobs(scope.state, async (task_id, call) =>
    statusOf(await read('/get/status', { task_id }, polled, call)),
  )

  return {
    async add(session, call) {
      sessions.note(session)
      for (const messages of messageBatches(session)) {
        const body = { ...user, conversation_id: session.id, messages, async_mode: false }
        const path = '/add/message'
        const reply = await http({ method: 'POST', path, body, reply: envelope(queued) }, call)
        if (statusOf(reply) !== 'done') jobs.track(reply.task_id)
      }
    },
    ready: jobs.ready,
    async search({ text, topK }, call) {
      const preferences = preferenceCount(topK, options)
      const body = {
        ...user,
        query: shorten(text, MAX_QUERY_CHARACTERS),
        relativity: options.threshold,
        memory_limit_number: topK,
        include_preference: preferences > 0,
        preference_limit_number: preferences || undefined,
      }
      return sessions.date(withinTopK(await read('/search/memory', body, found, call), topK))
    },
    async list(call) {
      const listed = await allPages(async (page = 1) => {
        const body = { ...user, page, size: PAGE_SIZE, include_preference: true }
        const { facts, preferences, pages } = await read('/get/memory', body, found, call)
        return { items: [...facts, ...preferences], next: page < pages ? page + 1 : undefined }
      })
      return sessions.date(listed)
    },
    async clear(call) {
      const reply = z.union([z.object({ code: z.literal(UNKNOWN_USER) }), envelope(succeeded)])
      const path = '/delete/memory'
      await http({ method: 'POST', path, body: user, reply, idempotent: true }, call)
    },
  }
}

function statusOf({ status }: z.output<typeof task>): JobStatus {
  if (status === 'failed') return { failed: 'MemOS could not extract memories' }
  return status === 'completed' ? 'done' : 'pending'
}

/** MemOS reports a failure in `code`, whatever the HTTP status. */
function envelope<Data>(data: z.ZodType<Data>): z.ZodType<Data> {
  return z
    .object({ code: z.number(), message: z.string().nullish(), data: z.unknown().optional() })
    .transform((reply) => {
      if (reply.code === 0) return reply.data
      const message = `MemOS answered with code ${reply.code}: ${reply.message}`
      throw new CallError(kindOfCode(reply.code), message)
    })
    .pipe(data)
}

function kindOfCode(code: number): FailureKind {
  if (KEY_OR_QUOTA.includes(code)) return 'fatal'
  if (code === RATE_LIMIT) return 'rate-limit'
  return code >= 50_000 ? 'transient' : 'permanent'
}
