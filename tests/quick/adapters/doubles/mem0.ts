import { z } from 'zod'
import { KEY, pageOf, reply, WRITTEN_AT } from '../kit/index.ts'

const EVENT_STATUS = { pending: 'RUNNING', done: 'SUCCEEDED', failed: 'FAILED' }

const userId = z.string().regex(/^[^\s*]+$/)
const filters = z.strictObject({ user_id: userId })
const addition = {
  messages: z
    .array(z.strictObject({ role: z.enum(['user', 'assistant', 'system']), content: z.string() }))
    .min(1),
  user_id: userId,
  metadata: z.record(z.string(), z.unknown()).optional(),
  infer: z.boolean().default(true),
}

const itemsOf = ({ messages, metadata, timestamp, user_id }) =>
  messages.map(({ content }) => ({ text: content, metadata, timestamp, owner: user_id }))

const onWire = ({ id, text, score, metadata, timestamp }) => ({
  id,
  memory: text,
  score,
  metadata: metadata ?? null,
  created_at: timestamp === undefined ? WRITTEN_AT : new Date(timestamp * 1000).toISOString(),
})

export const mem0Platform = (memory) => ({
  auth: { authorization: `Token ${KEY}` },
  routes: {
    'POST /v3/memories/add/': {
      body: z.strictObject({
        ...addition,
        timestamp: z.int().optional(),
        observation_date: z.iso.date().optional(),
        custom_instructions: z.string().optional(),
      }),
      handle({ body }) {
        if (body.infer) {
          return { status: 'PENDING', event_id: memory.enqueue(body.user_id, itemsOf(body)) }
        }
        memory.store(body.user_id, itemsOf(body))
        return { status: 'SUCCEEDED', results: [] }
      },
    },
    'GET /v1/event/{id}/': {
      handle({ params: { id } }) {
        const status = memory.poll(id)
        if (!status) return reply(404, { error: 'Event not found' })
        const error = status === 'failed' ? 'Extraction failed' : null
        return { id, status: EVENT_STATUS[status], error }
      },
    },
    'POST /v3/memories/search/': {
      body: z.strictObject({
        query: z.string().min(1),
        filters,
        top_k: z.int().min(1).max(1000).default(10),
        threshold: z.number().min(0).max(1).default(0.1),
        rerank: z.boolean().optional(),
        reference_date: z.union([z.string(), z.number()]).optional(),
      }),
      handle({ body }) {
        const hits = memory.search(body.filters.user_id, body.query, body.top_k)
        return { results: hits.filter(({ score }) => score >= body.threshold).map(onWire) }
      },
    },
    'POST /v3/memories/': {
      query: z.strictObject({
        page: z.coerce.number().min(1).default(1),
        page_size: z.coerce.number().min(1).max(200).default(100),
      }),
      body: z.strictObject({ filters }),
      handle({ query: { page, page_size: size }, body, headers }) {
        const { items, total, hasMore } = pageOf(memory.list(body.filters.user_id), { page, size })
        const next = hasMore ? `http://${headers.host}/v3/memories/?page=${page + 1}` : null
        return { count: total, next, previous: null, results: items.map(onWire) }
      },
    },
    'DELETE /v1/memories/': {
      query: filters,
      handle: ({ query: { user_id } }) => ({
        message: 'Delete in progress',
        event_id: memory.startJob(user_id, () => memory.remove(user_id)),
      }),
    },
  },
})

/**
 * `extract(messages)` gives the messages that become memories. As on the real server, a reply that
 * was cut and a refused embedding are a success with no memories.
 */
export const mem0ServerWith =
  ({ extract = (messages) => messages, config = {} } = {}) =>
  (memory) => ({
    auth: { 'x-api-key': KEY },
    routes: {
      'GET /configure': { handle: () => ({ version: 'v1.1', ...config }) },
      'POST /memories': {
        body: z.strictObject({ ...addition, prompt: z.string().optional() }),
        handle({ body }) {
          if (memory.failing) return { results: [] }
          const messages = body.infer
            ? extract(body.messages)
            : body.messages.filter(({ role }) => role !== 'system')
          return { results: memory.store(body.user_id, itemsOf({ ...body, messages })).map(onWire) }
        },
      },
      'DELETE /memories/{id}': {
        handle({ params: { id } }) {
          memory.remove(memory.all().find((item) => item.id === id).owner, [id])
          return { message: 'Memory deleted successfully' }
        },
      },
      'POST /search': {
        body: z.strictObject({
          query: z.string(),
          filters,
          top_k: z.int().default(20),
          threshold: z.number().default(0.1),
        }),
        handle({ body }) {
          const hits = memory.search(body.filters.user_id, body.query, body.top_k)
          return { results: hits.filter(({ score }) => score >= body.threshold).map(onWire) }
        },
      },
      'GET /memories': {
        query: filters.extend({ top_k: z.coerce.number().max(1000).default(20) }),
        handle: ({ query }) => ({
          results: memory.list(query.user_id).slice(0, query.top_k).map(onWire),
        }),
      },
      'DELETE /memories': {
        query: filters,
        handle({ query }) {
          memory.remove(query.user_id)
          return { message: 'All relevant memories deleted' }
        },
      },
    },
  })

export const mem0Server = mem0ServerWith()
