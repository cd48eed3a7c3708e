import { z } from 'zod'
import { KEY } from '../kit/index.ts'

const owner = { project: z.string(), user_id: z.string() }
const onWire = ({ id, text, session_id }) => ({ id, content: text, session_id })

/** Questions count as similar here when they begin alike. */
const topicOf = (query) => query.slice(0, 20)

function search(memory, { project, query, top_k, scope_targets = ['USER'] }) {
  if (!scope_targets.includes('USER')) return []
  return memory.search(project, query, top_k).map((hit) => ({
    memory: { ...onWire(hit), temporal: { document_date: hit.time } },
    similarity: hit.score,
  }))
}

/** `cacheScopeOf(body)` is what its search cache tells apart, besides the question. */
export const retaindbWith =
  (cacheScopeOf) =>
  (memory, cache = new Map()) => ({
    auth: { authorization: `Bearer ${KEY}` },
    routes: {
      'POST /v1/memory/ingest/session': {
        body: z.strictObject({
          ...owner,
          session_id: z.string(),
          messages: z.array(
            z.strictObject({ role: z.string(), content: z.string(), timestamp: z.iso.datetime() }),
          ),
          write_mode: z.literal('sync'),
          promotion_mode: z.enum(['session_state_v1', 'user_specific_legacy']).optional(),
        }),
        handle({ body: { project, session_id, messages } }) {
          // Its extractor makes no user memory of an assistant's words, and cuts a long message.
          const items = messages
            .filter(({ role }) => role === 'user')
            .map((one) => ({
              text: one.content.slice(0, 2500),
              time: one.timestamp,
              session_id,
            }))
          if (!memory.failing) memory.store(project, items)
          return {
            success: true,
            mode: 'sync',
            errors: memory.failing ? ['Extraction failed'] : [],
          }
        },
      },
      'POST /v1/memory/search': {
        body: z.strictObject({
          ...owner,
          query: z.string().min(1).max(5000),
          top_k: z.int().min(1).max(50).default(10),
          question_date: z.iso.datetime().optional(),
          profile: z.enum(['fast', 'balanced', 'quality']),
          include_pending: z.literal(false),
          task_id: z.string().min(1).max(128).optional(),
          scope_targets: z.array(z.enum(['USER', 'PROJECT', 'TASK'])).optional(),
        }),
        handle({ body }) {
          const key = JSON.stringify([cacheScopeOf(body), topicOf(body.query)])
          const results = cache.get(key) ?? search(memory, body)
          if (results.length > 0) cache.set(key, results)
          return { results }
        },
      },
      'GET /v1/memory/graph': {
        query: z.strictObject({
          project: z.string(),
          session_id: z.string().optional(),
          limit: z.coerce.number().max(1000).default(300),
        }),
        handle: ({ query: { project, session_id, limit } }) => ({
          nodes: memory
            .list(project)
            .filter((item) => !session_id || item.session_id === session_id)
            .slice(0, limit)
            .map(onWire),
        }),
      },
      // It only marks memories as expired; they can still be found.
      'POST /v1/memory/bulk-delete': {
        body: z.strictObject({ memory_ids: z.array(z.string()).min(1).max(500) }),
        handle: ({ body }) => ({ success: true, deleted: body.memory_ids.length }),
      },
      'DELETE /v1/projects/{project}': {
        handle({ params }) {
          memory.remove(params.project)
          return { deleted: true }
        },
      },
    },
  })

export const retaindbServer = retaindbWith((body) => [body.project, body.task_id, body.top_k])
