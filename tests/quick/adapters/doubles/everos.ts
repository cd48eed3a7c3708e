import { z } from 'zod'
import { KEY, pageOf } from '../kit/index.ts'

const id = z.string().regex(/^[\w.-]{1,128}$/)
const inProject = (fields) => z.strictObject({ app_id: id, project_id: id, ...fields })
const ownerOf = ({ app_id, project_id, user_id }) => `${app_id}/${project_id}/${user_id}`
const envelope = (data) => ({ request_id: 'request', data })

const message = z.strictObject({
  sender_id: id,
  sender_name: z.string().optional(),
  role: z.enum(['user', 'assistant', 'tool']),
  timestamp: z.int().min(1e12),
  content: z.string(),
})

const onWire = ({ id, text, score, app_id, project_id, session_id, timestamp }) => ({
  ...{ id, app_id, project_id, session_id, score },
  timestamp: new Date(timestamp).toISOString(),
  type: 'Conversation',
  subject: 'A chat',
  summary: 'A chat.',
  episode: text,
})

/** Each message is an episode, owned by every user who spoke in its session. */
function episodeRoutes(memory, { index, listEpisodes }) {
  const buffers = new Map()
  return {
    'POST /api/v2/memory/add': {
      body: inProject({
        session_id: id,
        messages: z.array(message).min(1).max(500),
        async_mode: z.literal(false),
      }),
      handle({ body: { session_id, messages } }) {
        buffers.set(session_id, [...(buffers.get(session_id) ?? []), ...messages])
        return envelope({ message_count: messages.length, status: 'accumulated' })
      },
    },
    'POST /api/v2/memory/flush': {
      body: inProject({ session_id: id }),
      handle({ body }) {
        const messages = buffers.get(body.session_id) ?? []
        buffers.delete(body.session_id)
        const episodes = messages.map(({ sender_name, sender_id, content, timestamp }) => ({
          ...body,
          text: `${sender_name ?? sender_id}: ${content}`,
          timestamp,
        }))
        const users = messages.filter(({ role }) => role === 'user').map((one) => one.sender_id)
        for (const user_id of new Set(users)) index(ownerOf({ ...body, user_id }), episodes)
        return envelope({ status: messages.length > 0 ? 'extracted' : 'no_extraction' })
      },
    },
    'POST /api/v2/memory/search': {
      body: inProject({
        user_id: id,
        query: z.string().min(1),
        method: z.enum(['keyword', 'vector', 'hybrid', 'agentic']),
        top_k: z.int().min(1).max(100),
        include_profile: z.boolean(),
      }),
      handle({ body }) {
        const { app_id, project_id, user_id } = body
        const profile = { id: 'p', app_id, project_id, user_id, profile_data: { likes: 'dogs' } }
        return envelope({
          episodes: memory.search(ownerOf(body), body.query, body.top_k).map(onWire),
          profiles: body.include_profile ? [profile] : [],
        })
      },
    },
    'POST /api/v2/memory/get': {
      body: inProject({
        user_id: id,
        memory_type: z.literal('episode'),
        page: z.int().min(1),
        page_size: z.int().min(1).max(100),
      }),
      handle({ body }) {
        const all = listEpisodes(ownerOf(body))
        const { items, total } = pageOf(all, { page: body.page, size: body.page_size })
        return envelope({ episodes: items.map(onWire), total_count: total, count: items.length })
      },
    },
  }
}

/** Its queue counter reads 0 before work has reached the queue, as the real one can. */
export const everOsServer = (memory) => ({
  routes: {
    ...episodeRoutes(memory, { index: memory.enqueue, listEpisodes: memory.listWhileIndexing }),
    'GET /health': { handle: () => ({ version: '1.5.1', cascade: { pending: 0 } }) },
  },
})

export const everOsPlatform = (memory) => ({
  auth: { authorization: `Bearer ${KEY}` },
  routes: {
    ...episodeRoutes(memory, { index: memory.store, listEpisodes: memory.list }),
    'POST /api/v2/memory/delete': {
      body: inProject({ user_id: id }),
      handle: ({ body }) => envelope({ filters: ['user_id'], count: memory.remove(ownerOf(body)) }),
    },
  },
})
