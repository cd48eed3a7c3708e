import { z } from 'zod'
import { KEY, reply, WRITTEN_AT } from '../kit/index.ts'

const collection = { collection_name: z.string(), project_name: z.literal('default') }
const owner = z.strictObject({ user_id: z.string().min(1), assistant_id: z.string().min(1) })
const success = (data) => ({ code: 0, message: 'success', data, request_id: 'r1' })

const onWire = ({ id, text, score, time, type }) => ({
  id,
  score,
  memory_type: type,
  time: type === 'event_v1' ? time : Date.parse(WRITTEN_AT),
  memory_info:
    type === 'event_v1' ? { summary: text, original_messages: 'raw' } : { user_profile: text },
})

/** What the user says of a sister goes into the profile, and the rest into events. */
export const viking = (memory) => {
  const sessionIds = new Set()
  const route = (fields, handle) => ({
    body: z.strictObject({ ...collection, ...fields }),
    handle: ({ body }) =>
      body.collection_name === 'bench'
        ? handle(body)
        : reply(400, { code: 1000005, message: 'collection not exist' }),
  })
  const deletion = (type) =>
    route({ filter: owner }, ({ filter: { user_id } }) => {
      const items = memory.list(user_id).filter((item) => item.type === type)
      memory.remove(
        user_id,
        items.map(({ id }) => id),
      )
      return success()
    })
  return {
    auth: { authorization: `Bearer ${KEY}` },
    routes: {
      'POST /api/memory/session/add': route(
        {
          session_id: z.string(),
          messages: z
            .array(z.strictObject({ role: z.string(), content: z.string() }))
            .min(1)
            .max(20),
          metadata: z.strictObject({
            default_user_id: z.string(),
            default_user_name: z.string(),
            default_assistant_id: z.string(),
            default_assistant_name: z.string(),
            time: z.int().min(1e11),
          }),
        },
        ({ session_id, messages, metadata: { default_user_id, time } }) => {
          if (sessionIds.has(session_id)) throw new Error('this would overwrite a session')
          sessionIds.add(session_id)
          const items = messages
            .filter(({ role }) => role === 'user')
            .map(({ content }) => ({
              text: content,
              time,
              type: content.includes('sister') ? 'profile_v1' : 'event_v1',
            }))
          memory.enqueue(default_user_id, items)
          return success({ session_id })
        },
      ),
      'POST /api/memory/search': route(
        {
          query: z.string().max(4000).optional(),
          filter: owner.extend({ memory_type: z.array(z.string()).min(1) }),
          limit: z.int().min(1).max(5000).default(10),
        },
        ({ query, filter: { user_id, memory_type }, limit }) => {
          const items = query ? memory.search(user_id, query) : memory.listWhileIndexing(user_id)
          const hits = items.filter(({ type }) => memory_type.includes(type)).slice(0, limit)
          const result_list = hits.length > 0 ? hits.map(onWire) : undefined
          return success({ count: hits.length, result_list })
        },
      ),
      'POST /api/memory/event/batch_delete': deletion('event_v1'),
      'POST /api/memory/profile/batch_delete': deletion('profile_v1'),
    },
  }
}
