import { z } from 'zod'
import type { Call, Http, Memory, Scope, Store } from '../src/kit.ts'
import {
  createHttp,
  defineAdapter,
  optionOrEnv,
  requireEnv,
  trackJobs,
  untilStable,
  withSpeaker,
} from '../src/kit.ts'
import { originIn, trackOrigins } from './shared/origins.ts'
import { quietTimes } from './shared/readiness.ts'
import { allPages, assignedId, deleteAt } from './shared/server.ts'

const DEFAULT_URL = 'https://app.backboard.io/api'
const PAGE_SIZE = 100

const backboardOptions = z.strictObject({
  apiKey: z.string().optional(),
  baseUrl: z.url().optional(),
  pro: z.boolean().default(false),
  instructions: z.string().optional(),
  ...quietTimes(15_000),
})

type BackboardOptions = z.output<typeof backboardOptions>

const memories = z.array(
  z
    .object({ id: z.string(), content: z.string(), score: z.number().nullish() })
    .transform(
      ({ id, content, score }): Memory => ({ id, text: content, score: score ?? undefined }),
    ),
)
const found = z.object({ memories })
const listing = found.extend({ total_count: z.number() })
const newAssistant = z.object({ assistant_id: z.string() })
const newThread = z.object({ thread_id: z.string() })
const message = z.object({ memory_operation_id: z.string().nullish() })
// The reply is one message, or a list of them.
const operationIds = message
  .extend({ messages: z.array(message).default([]) })
  .transform((reply) => [reply, ...reply.messages].flatMap((one) => one.memory_operation_id ?? []))
// A change is an id, or an id with what happened to it. One that changed nothing may have no id.
const change = z.union([
  z.string(),
  z
    .object({ id: z.string().nullish(), event: z.string().toUpperCase().nullish() })
    .transform(({ id, event }) => (event === 'NONE' ? undefined : id)),
])
const operation = z.object({
  status: z.string().toUpperCase(),
  memory_ids: z.array(change).nullish(),
})

export default defineAdapter({
  name: 'backboard',
  about: {
    summary: 'Backboard: the memory of an assistant',
    kind: 'hosted',
    env: {
      BACKBOARD_API_KEY: 'API key',
      BACKBOARD_BASE_URL: `Another address (${DEFAULT_URL})`,
    },
    methods: ['list', 'clear'],
    verified: {
      against: 'contract',
      detail: 'A test double, and the official SDK (backboard-sdk 1.5.19); not the live service.',
    },
    experimental: '`custom_timestamp` is known only from the vendor’s benchmark script.',
  },
  traits: {
    maxTopK: 50,
    dates: 'native',
    readiness: 'signal',
    persistent: true,
    paidIngest: true,
  },
  options: backboardOptions,
  create(options) {
    const http = createHttp({
      service: 'Backboard',
      baseUrl: optionOrEnv(options.baseUrl, 'BACKBOARD_BASE_URL') ?? DEFAULT_URL,
      headers: { 'x-api-key': requireEnv('backboard', options.apiKey, 'BACKBOARD_API_KEY') },
      keyCure: 'Check BACKBOARD_API_KEY.',
    })
    const version = options.pro ? 'Memory Pro' : 'Memory'
    return { version, open: (scope) => openStore(http, scope, options) }
  },
})

function openStore(http: Http, { id, state }: Scope, options: BackboardOptions): Store {
  const assistant = assignedId(state, 'assistant', async (call) => {
    const body = { name: id, custom_fact_extraction_prompt: options.instructions }
    const path = '/assistants'
    return (await http({ method: 'POST', path, body, reply: newAssistant }, call)).assistant_id
  })
  // A memory has no date of its own, so it gets the origin of the operation that wrote it.
  const origins = trackOrigins(state)
  const jobs = trackJobs(state, async (jobId, call) => {
    const path = `/assistants/memories/operations/${jobId}`
    const { status, memory_ids } = await http({ method: 'GET', path, reply: operation }, call)
    if (status === 'ERROR' || status === 'FAILED') return { failed: status }
    if (status !== 'COMPLETED') return 'pending'
    const written = (memory_ids ?? []).flatMap((memoryId) => memoryId ?? [])
    origins.note(written.map((memoryId) => [memoryId, origins.of(jobId)]))
    return 'done'
  })

  function readPage(page: number, call: Call): Promise<z.output<typeof listing>> {
    const path = `/assistants/${assistant.get()}/memories`
    return http(
      { method: 'GET', path, query: { page, page_size: PAGE_SIZE }, reply: listing },
      call,
    )
  }
  // Only for a step in which a write came back without an operation to follow.
  const stability = untilStable(async (call) => (await readPage(1, call)).total_count, options)

  return {
    async add(session, call) {
      const path = `/assistants/${await assistant.ensure(call)}/threads`
      const { thread_id } = await http({ method: 'POST', path, body: {}, reply: newThread }, call)
      for (const turn of session.turns) {
        const body = new URLSearchParams({
          thread_id,
          content: withSpeaker(turn),
          [options.pro ? 'memory_pro' : 'memory']: 'Auto',
          stream: 'false',
          // Else each turn would get a billed reply from a model.
          send_to_llm: 'false',
        })
        const custom_timestamp = session.localTime ?? session.time
        if (custom_timestamp) body.set('metadata', JSON.stringify({ custom_timestamp }))
        const ids = await http(
          { method: 'POST', path: '/threads/messages', body, reply: operationIds },
          call,
        )
        origins.note(ids.map((jobId) => [jobId, originIn(session)]))
        for (const jobId of ids) jobs.track(jobId)
        if (ids.length === 0) state.set('isUnsignalled', true)
      }
      stability.reset()
    },
    async ready(call) {
      if (!(await jobs.ready(call))) return false
      if (!state.get('isUnsignalled')) return true
      const isStable = await stability.ready(call)
      if (isStable) state.set('isUnsignalled', false)
      return isStable
    },
    async search({ text, topK }, call) {
      if (!assistant.get()) return []
      const path = `/assistants/${assistant.get()}/memories/search`
      const body = { query: text, limit: topK }
      const reply = await http({ method: 'POST', path, body, reply: found, idempotent: true }, call)
      return origins.trace(reply.memories)
    },
    async list(call) {
      if (!assistant.get()) return []
      return allPages(async (page = 1) => {
        const { memories: items, total_count } = await readPage(page, call)
        return {
          items: origins.trace(items),
          next: page * PAGE_SIZE < total_count ? page + 1 : undefined,
        }
      })
    },
    clear: (call) => assistant.release((uuid) => deleteAt(http, `/assistants/${uuid}`, call)),
  }
}
