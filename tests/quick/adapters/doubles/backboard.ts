import { randomUUID } from 'node:crypto'
import { z } from 'zod'
import { KEY, pageOf, reply, WRITTEN_AT } from '../kit/index.ts'

const STATUS = { pending: 'IN_PROGRESS', done: 'COMPLETED', failed: 'ERROR' }
const onWire = ({ id, text, score }) => ({ id, content: text, score, created_at: WRITTEN_AT })

/** A memory has no date. With `signals` off, no write names its operation. */
export function backboardApi(memory, { signals = true } = {}) {
  const assistants = new Set()
  const changes = new Map()
  const assistantOfThread = new Map()
  return {
    auth: { 'x-api-key': KEY },
    prefix: '/api',
    routes: {
      'POST /assistants': {
        body: z.strictObject({
          name: z.string(),
          custom_fact_extraction_prompt: z.string().optional(),
        }),
        handle({ body }) {
          const assistant_id = randomUUID()
          assistants.add(assistant_id)
          return { assistant_id, name: body.name, created_at: WRITTEN_AT }
        },
      },
      'POST /assistants/{id}/threads': {
        body: z.strictObject({}),
        handle({ params }) {
          const thread_id = randomUUID()
          assistantOfThread.set(thread_id, params.id)
          return { thread_id, created_at: WRITTEN_AT }
        },
      },
      'POST /threads/messages': {
        body: z
          .strictObject({
            thread_id: z.uuid(),
            content: z.string().min(1),
            memory: z.literal('Auto').optional(),
            memory_pro: z.literal('Auto').optional(),
            stream: z.literal('false'),
            send_to_llm: z.literal('false'),
            metadata: z.string().default('{}'),
          })
          .refine((body) => body.memory !== body.memory_pro, 'exactly one memory tier'),
        handle({ body: { thread_id, content } }) {
          const item = { id: randomUUID(), text: content }
          const id = memory.enqueue(assistantOfThread.get(thread_id), [item])
          // The vendor's benchmark script knows both shapes.
          const detailed = [
            { id: item.id, event: 'ADD' },
            { id: null, event: 'NONE' },
          ]
          changes.set(id, content.includes('sister') ? [item.id] : detailed)
          const message = { message: 'Added', thread_id, timestamp: WRITTEN_AT }
          const added = { ...message, memory_operation_id: signals ? id : null }
          // The SDK knows both shapes.
          return content.includes('sister') ? { messages: [added] } : added
        },
      },
      'GET /assistants/memories/operations/{id}': {
        handle({ params: { id } }) {
          const status = STATUS[memory.poll(id)]
          return {
            operation_id: id,
            status,
            memory_ids: status === 'COMPLETED' ? changes.get(id) : null,
          }
        },
      },
      'POST /assistants/{id}/memories/search': {
        body: z.strictObject({ query: z.string(), limit: z.int().min(1).max(50).default(5) }),
        handle({ params, body }) {
          const memories = memory.search(params.id, body.query, body.limit).map(onWire)
          return { memories, total_count: memories.length }
        },
      },
      'GET /assistants/{id}/memories': {
        query: z.strictObject({
          page: z.coerce.number().min(1),
          page_size: z.coerce.number().min(1).max(100).default(25),
        }),
        handle({ params, query: { page, page_size: size } }) {
          const all = signals ? memory.list(params.id) : memory.listWhileIndexing(params.id)
          const { items, total } = pageOf(all, { page, size })
          return { memories: items.map(onWire), total_count: total }
        },
      },
      'DELETE /assistants/{id}': {
        handle({ params: { id } }) {
          memory.remove(id)
          return assistants.delete(id)
            ? { message: 'Deleted' }
            : reply(404, { detail: 'Not found' })
        },
      },
    },
  }
}
