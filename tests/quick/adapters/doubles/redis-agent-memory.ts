import { randomUUID } from 'node:crypto'
import { z } from 'zod'
import { KEY, pageOf, reply, WRITTEN_AT } from '../kit/index.ts'

export const STORE_ID = 'store-1'

const auth = { authorization: `Bearer ${KEY}` }
const limit = z.int().min(1).max(100)

function removeEverywhere(memory, ids) {
  for (const owner of new Set(memory.all().map((item) => item.owner))) memory.remove(owner, ids)
}

export const redisServer = (memory) => {
  const sessions = new Map()
  const owner = z.strictObject({ user_id: z.string() })
  const onWire = ({ id, text, session_id, score }) => ({ id, text, session_id, score, dist: 0 })
  const routes = {
    'PUT /v1/working-memory/{id}': {
      body: owner.extend({
        messages: z.array(z.strictObject({ role: z.string(), content: z.string().min(1) })),
      }),
      handle({ params: { id }, body: { user_id, messages } }) {
        const items = messages
          .filter(({ role }) => role !== 'system')
          .map(({ content }) => ({
            text: content,
            owner: user_id,
            session_id: id,
          }))
        sessions.set(`${user_id}/${id}`, { messages, job: memory.enqueue(user_id, items) })
        return { session_id: id }
      },
    },
    'GET /v1/working-memory/{id}': {
      query: owner,
      handle({ params, query }) {
        const session = sessions.get(`${query.user_id}/${params.id}`)
        if (!session) return reply(404, { detail: 'Session not found' })
        // A failed extraction sets the flag too.
        const discrete_memory_extracted = memory.poll(session.job) === 'pending' ? 'f' : 't'
        return { messages: session.messages.map((one) => ({ ...one, discrete_memory_extracted })) }
      },
    },
    'DELETE /v1/working-memory/{id}': {
      query: owner,
      handle({ params, query }) {
        sessions.delete(`${query.user_id}/${params.id}`)
        return { status: 'ok' }
      },
    },
    'POST /v1/long-term-memory/search': {
      body: z.strictObject({
        text: z.string(),
        user_id: z.strictObject({ eq: z.string() }),
        recency_boost: z.literal(false),
        limit,
        offset: z.int().default(0),
      }),
      handle({ body: { text, user_id, limit: size, offset } }) {
        const all = text ? memory.search(user_id.eq, text) : memory.list(user_id.eq)
        const { items } = pageOf(all, { size, offset })
        // The real server never names a next offset when it lists.
        return { memories: items.map(onWire), total: offset + items.length, next_offset: null }
      },
    },
    'DELETE /v1/long-term-memory': {
      query: z.strictObject({ memory_ids: z.union([z.string(), z.array(z.string())]) }),
      handle({ query }) {
        removeEverywhere(memory, [query.memory_ids].flat())
        return { status: 'ok' }
      },
    },
  }
  return { auth, routes }
}

/** `quirks.undeletable` makes a deletion answer 200 with errors. */
export function redisPlatformWith(quirks = {}) {
  const id = z.string().regex(/^[a-zA-Z0-9-]{1,64}$/)
  const onWire = ({ id, text, sessionId }) => ({
    ...{ id, text, sessionId },
    createdAt: WRITTEN_AT,
    updatedAt: WRITTEN_AT,
  })
  return (memory) => {
    const owners = new Map()
    const store = `/v1/stores/${STORE_ID}`
    const routes = {
      [`POST ${store}/session-memory/events`]: {
        body: z.strictObject({
          sessionId: id,
          actorId: id,
          role: z.enum(['USER', 'ASSISTANT', 'SYSTEM']),
          content: z.tuple([z.strictObject({ text: z.string() })]),
          createdAt: z.iso.datetime(),
        }),
        handle({ body }) {
          const { sessionId, actorId, content } = body
          const owner = owners.get(sessionId) ?? actorId
          owners.set(sessionId, owner)
          // What the service makes of other roles is not documented, so the double assumes the worst.
          if (body.role === 'USER' && !memory.failing) {
            memory.store(owner, [{ text: content[0].text, owner, sessionId }])
          }
          return reply(201, {
            event: { ...body, eventId: randomUUID(), systemTimestamp: WRITTEN_AT },
          })
        },
      },
      [`DELETE ${store}/session-memory/{id}`]: {
        handle: ({ params }) => (owners.delete(params.id) ? reply(204) : reply(404, {})),
      },
      [`POST ${store}/long-term-memory/search`]: {
        body: z.strictObject({
          text: z.string().optional(),
          filter: z.strictObject({ ownerId: z.strictObject({ eq: id }) }),
          similarityThreshold: z.number().min(0).max(1).optional(),
          limit,
          pageToken: z.string().optional(),
        }),
        handle({ body: { text, filter, limit: size, pageToken: after } }) {
          const owner = filter.ownerId.eq
          const all = text ? memory.search(owner, text) : memory.list(owner)
          const { items, hasMore } = pageOf(all, { size, after })
          return { items: items.map(onWire), nextPageToken: hasMore ? items.at(-1).id : undefined }
        },
      },
      [`DELETE ${store}/long-term-memory`]: {
        body: z.strictObject({ memoryIds: z.array(id).min(1).max(100) }),
        handle({ body: { memoryIds } }) {
          if (quirks.undeletable) {
            return { deleted: [], errors: memoryIds.map((id) => ({ id, error: 'locked' })) }
          }
          removeEverywhere(memory, memoryIds)
          return { deleted: memoryIds }
        },
      },
    }
    return { auth, routes }
  }
}

export const redisPlatform = redisPlatformWith()
