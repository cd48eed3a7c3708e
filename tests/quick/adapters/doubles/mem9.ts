import { z } from 'zod'
import { KEY, pageOf, reply, WRITTEN_AT } from '../kit/index.ts'

const M = '/v1alpha2/mem9s/memories'
const MAX_FACTS_PER_REQUEST = 50

const onWire = ({ id, text, score, agent_id, session_id }) => ({
  id,
  content: text,
  score,
  agent_id,
  session_id,
  memory_type: 'insight',
  state: 'active',
  version: 1,
  created_at: WRITTEN_AT,
  updated_at: WRITTEN_AT,
})

/** A bad key gets 400, as from the real server. */
const withKey = (handle) => (request) =>
  request.headers['x-api-key'] === KEY ? handle(request) : reply(400, { error: 'invalid API key' })

export const mem9Api = (memory) => ({
  routes: {
    [`POST ${M}`]: {
      body: z.strictObject({
        agent_id: z.string().max(100),
        session_id: z.string(),
        messages: z.array(z.strictObject({ role: z.string(), content: z.string(), seq: z.int() })),
        mode: z.enum(['smart', 'raw']),
        sync: z.literal(true),
      }),
      handle: withKey(({ body: { agent_id, session_id, messages } }) => {
        if (memory.failing) return reply(500, { error: 'ingest reconciliation failed' })
        const facts = messages
          .filter(({ role }) => role === 'user')
          .map(({ content }) => ({ text: content, agent_id, session_id }))
        memory.store(agent_id, facts.slice(0, MAX_FACTS_PER_REQUEST))
        return { status: 'ok' }
      }),
    },
    [`GET ${M}`]: {
      query: z.strictObject({
        agent_id: z.string(),
        q: z.string().optional(),
        session_id: z.string().optional(),
        memory_type: z.literal('insight').optional(),
        limit: z.coerce.number().min(1).max(200),
        offset: z.coerce.number().default(0),
      }),
      handle: withKey(({ query: { agent_id, q, session_id, limit, offset } }) => {
        const found = q ? memory.search(agent_id, q) : memory.list(agent_id)
        const all = found.filter((item) => !session_id || item.session_id === session_id)
        const { items, total } = pageOf(all, { size: limit, offset })
        return { memories: items.map(onWire), total, limit, offset }
      }),
    },
    [`POST ${M}/batch-delete`]: {
      body: z.strictObject({ ids: z.array(z.string()).min(1).max(1000) }),
      handle: withKey(({ body: { ids } }) => {
        const { agent_id } = memory.all().find(({ id }) => id === ids[0])
        return { deleted: memory.remove(agent_id, ids) }
      }),
    },
  },
})
