import { randomUUID } from 'node:crypto'
import { z } from 'zod'
import { KEY, pageOf, reply, WRITTEN_AT } from '../kit/index.ts'

const STATUS = { pending: 'processing', done: 'succeeded', failed: 'partial' }

const item = z.strictObject({
  type: z.literal('graph_episode'),
  graph_uuid: z.uuid(),
  data_type: z.enum(['text', 'json', 'message']),
  data: z.string().min(1).max(10_000),
  reference_time: z.iso.datetime({ offset: true }).optional(),
})

const ON_WIRE = {
  edges: ({ id, text, score, episode, time, invalidAt }) => ({
    uuid: id,
    fact: text,
    score,
    episode_uuids: [episode],
    valid_at: time,
    invalid_at: invalidAt,
    created_at: WRITTEN_AT,
  }),
  nodes: ({ id, text, score, episode }) => ({
    uuid: `node-${id}`,
    name: text.split(': ')[0],
    summary: text.split(': ')[1],
    score,
    episode_uuids: [episode],
    episode_uuids_truncated: false,
  }),
  episodes: ({ text, score, episode, time }) => ({
    uuid: episode,
    content: text,
    score,
    reference_time: time ?? WRITTEN_AT,
  }),
}

// An empty list is left out, as every field of a page is optional.
const itemsOnWire = (kind, items) => (items.length > 0 ? { items: items.map(ON_WIRE[kind]) } : {})
const notFound = () => reply(404, { error: { code: 'not_found', message: 'Not found' } })

export function zepCloud(memory) {
  const graphs = new Set()
  const batches = new Map()
  return {
    auth: { authorization: `Api-Key ${KEY}` },
    prefix: '/api/v4',
    routes: {
      'POST /graphs': {
        body: z.strictObject({ name: z.string().optional() }),
        handle({ body }) {
          const uuid = randomUUID()
          graphs.add(uuid)
          return reply(201, { uuid, name: body.name, type: 'standard' })
        },
      },
      'POST /batches': {
        body: z.strictObject({}),
        handle() {
          const uuid = randomUUID()
          batches.set(uuid, { items: [] })
          return reply(201, { uuid, status: 'draft' })
        },
      },
      'POST /batches/{id}/items': {
        body: z.strictObject({ items: z.array(item).min(1).max(350) }),
        handle({ params, body }) {
          const batch = batches.get(params.id)
          if (batch.job) return reply(409, { error: { message: 'The batch is not a draft' } })
          if (!graphs.has(body.items[0].graph_uuid)) {
            return { rejected_items: body.items.map((_, index) => ({ index })) }
          }
          const items = body.items.map((given) => ({
            graph: given.graph_uuid,
            text: given.data,
            time: given.reference_time,
            episode: randomUUID(),
          }))
          batch.items.push(...items)
          return { items: items.map(({ episode }) => ({ episode_uuid: episode })) }
        },
      },
      'POST /batches/{id}/process': {
        handle({ params: { id } }) {
          const batch = batches.get(id)
          batch.job = memory.enqueue(batch.items[0].graph, batch.items)
          return reply(202, { batch: { uuid: id, status: 'queued' } })
        },
      },
      'GET /batches/{id}': {
        handle({ params: { id } }) {
          const status = STATUS[memory.poll(batches.get(id).job)] ?? 'draft'
          return { uuid: id, status, progress: { failed_items: status === 'partial' ? 1 : 0 } }
        },
      },
      'DELETE /batches/{id}': {
        handle: ({ params }) => (batches.delete(params.id) ? reply(204) : notFound()),
      },
      'POST /graphs/{id}/search/{kind}': {
        query: z.strictObject({ page_size: z.coerce.number().min(1).max(50).default(50) }),
        body: z.strictObject({ query: z.string(), reranker: z.enum(['rrf', 'cross_encoder']) }),
        handle: ({ params: { id, kind }, query, body }) =>
          graphs.has(id)
            ? itemsOnWire(kind, memory.search(id, body.query, query.page_size))
            : notFound(),
      },
      'POST /graphs/{id}/edges/list': {
        query: z.strictObject({
          page_size: z.coerce.number().min(1).max(100).default(50),
          cursor: z.string().optional(),
        }),
        body: z.strictObject({}),
        handle({ params, query: { page_size: size, cursor: after } }) {
          const { items, hasMore } = pageOf(memory.list(params.id), { size, after })
          const next_cursor = hasMore ? items.at(-1).id : undefined
          return { ...itemsOnWire('edges', items), next_cursor }
        },
      },
      'DELETE /graphs/{id}': {
        handle({ params: { id } }) {
          if (!graphs.delete(id)) return notFound()
          const uuid = memory.startJob(id, () => memory.remove(id))
          return reply(202, { task: { uuid, status: 'pending' } })
        },
      },
      'GET /tasks/{id}': {
        handle: ({ params: { id } }) => ({ uuid: id, status: STATUS[memory.poll(id)] }),
      },
    },
  }
}
