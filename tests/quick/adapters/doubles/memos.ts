import { z } from 'zod'
import { KEY, pageOf } from '../kit/index.ts'

const id = z.string().min(1).max(100)
const relativity = z.number().min(0).max(1).default(0.45)
const messages = z.array(
  z.strictObject({
    role: z.enum(['user', 'assistant', 'system']),
    content: z.string(),
    chat_time: z.string().optional(),
  }),
)

/** Of an assistant's words MemOS keeps only what the user takes up, which here is nothing. */
const itemsOf = (body, session) =>
  body.messages
    .filter(({ role }) => role === 'user')
    .map(({ content, chat_time }) => ({ text: content, chat_time, session }))

/** What someone "prefers" is a preference; the rest are facts. */
function sort(items, { facts = Infinity, preferences = Infinity } = {}) {
  const isPreference = ({ text }) => text.includes('prefer')
  return {
    facts: items.filter((item) => !isPreference(item)).slice(0, facts),
    preferences: items.filter(isPreference).slice(0, preferences),
  }
}

const relevant = (memory, body) =>
  memory.search(body.user_id, body.query).filter(({ score }) => score >= body.relativity)

export function memosCloud(memory) {
  const STATUS = { pending: 'running', done: 'completed', failed: 'failed' }
  const limit = z.int().min(1).max(25).default(6)
  const ok = (data) => ({ code: 0, message: 'ok', data })
  const detail = (item) => ({ id: item.id, conversation_id: item.session, relativity: item.score })
  const onWire = ({ facts, preferences }) => ({
    memory_detail_list: facts.map((item) => ({ ...detail(item), memory_value: item.text })),
    preference_detail_list:
      preferences.length > 0
        ? preferences.map((item) => ({ ...detail(item), preference: item.text }))
        : null,
  })
  return {
    auth: { authorization: `Token ${KEY}` },
    prefix: '/api/openmem/v1',
    routes: {
      'POST /add/message': {
        body: z.strictObject({
          user_id: id,
          conversation_id: id,
          messages: messages.refine((all) => all.map((one) => one.content).join('').length <= 2e4),
          async_mode: z.boolean(),
        }),
        // Slow whatever `async_mode` says, so that the reply's status must be read.
        handle({ body }) {
          const task_id = memory.enqueue(body.user_id, itemsOf(body, body.conversation_id))
          return ok({ success: true, task_id, status: 'running' })
        },
      },
      'POST /get/status': {
        body: z.strictObject({ task_id: z.string() }),
        handle: ({ body }) => ok({ ...body, status: STATUS[memory.poll(body.task_id)] }),
      },
      'POST /search/memory': {
        body: z.strictObject({
          user_id: id,
          query: z.string().max(4000),
          relativity,
          memory_limit_number: limit,
          include_preference: z.boolean().default(true),
          preference_limit_number: limit,
        }),
        handle({ body }) {
          // A test asks for an error code by searching for it.
          if (/^\d{5}$/.test(body.query)) return { code: Number(body.query), message: 'Refused' }
          const preferences = body.include_preference ? body.preference_limit_number : 0
          const limits = { facts: body.memory_limit_number, preferences }
          return ok(onWire(sort(relevant(memory, body), limits)))
        },
      },
      'POST /get/memory': {
        body: z.strictObject({
          user_id: id,
          page: z.int().min(1),
          size: z.int().min(1).max(50),
          include_preference: z.boolean(),
        }),
        handle({ body }) {
          const { items, total, pages } = pageOf(memory.list(body.user_id), body)
          return ok({ ...onWire(sort(items)), total, pages, current: body.page })
        },
      },
      'POST /delete/memory': {
        body: z.strictObject({ user_id: id }),
        handle: ({ body }) =>
          memory.remove(body.user_id) > 0
            ? ok({ success: true })
            : { code: 40308, message: 'The user does not exist' },
      },
    },
  }
}

/** As the real server, it answers 200 whatever went wrong. */
export function memosServer(memory) {
  const cube = z.array(id).length(1)
  const ok = (data) => ({ code: 200, message: 'ok', data })
  const bucket = (cube_id, items) => [
    {
      cube_id,
      memories: items.map((item) => ({
        id: item.id,
        memory: item.text,
        metadata: { session_id: item.session, relativity: item.score, status: item.status },
      })),
    },
  ]
  const onWire = (cubeId, { facts, preferences }) =>
    ok({ text_mem: bucket(cubeId, facts), pref_mem: bucket(cubeId, preferences) })
  return {
    routes: {
      'POST /product/add': {
        body: z.strictObject({
          user_id: id,
          session_id: id.optional(),
          mode: z.literal('fast').optional(),
          writable_cube_ids: cube,
          messages,
          async_mode: z.literal('sync'),
        }),
        handle({ body }) {
          if (memory.failing && body.mode !== 'fast') return ok([])
          const stored = memory.store(body.writable_cube_ids[0], itemsOf(body, body.session_id))
          return ok(stored.map((item) => ({ memory_id: item.id, memory: item.text })))
        },
      },
      'POST /product/search': {
        body: z.strictObject({
          user_id: id,
          readable_cube_ids: cube,
          query: z.string(),
          reference_time: z.string().optional(),
          mode: z.enum(['fast', 'fine', 'mixture']),
          dedup: z.enum(['mmr', 'sim', 'no']),
          relativity,
          top_k: z.int().min(1).default(10),
          include_preference: z.boolean().default(true),
          pref_top_k: z.int().min(0).default(6),
          search_tool_memory: z.boolean(),
          include_skill_memory: z.boolean(),
        }),
        handle({ body }) {
          const limits = { facts: body.top_k, preferences: body.pref_top_k }
          if (memory.failing) return ok({ text_mem: [], pref_mem: [] })
          // Something is always nearest.
          const hits = relevant(memory, body)
          const nearest = hits.length > 0 || body.relativity > 0 ? hits : memory.list(body.user_id)
          return onWire(body.user_id, sort(nearest, limits))
        },
      },
      'POST /product/get_memory': {
        body: z.strictObject({
          mem_cube_id: id,
          include_tool_memory: z.boolean(),
          include_skill_memory: z.boolean(),
        }),
        handle: ({ body }) => onWire(body.mem_cube_id, sort(memory.list(body.mem_cube_id))),
      },
      'POST /product/delete_memory': {
        body: z.strictObject({ user_id: id, writable_cube_ids: cube }),
        handle({ body }) {
          memory.remove(body.writable_cube_ids[0])
          return ok({ status: 'failure' })
        },
      },
    },
  }
}
