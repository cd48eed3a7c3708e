import { randomUUID } from 'node:crypto'
import { z } from 'zod'
import { KEY, pageOf, reply, WRITTEN_AT } from '../kit/index.ts'

const passage = z.strictObject({
  text: z.string().min(1).max(8192),
  created_at: z.iso.datetime().optional(),
  metadata: z.record(z.string(), z.unknown()).optional(),
})

const onWire = ({ id, text, metadata, created_at = WRITTEN_AT }) => ({
  id,
  text,
  metadata,
  created_at,
  embedding: null,
  embedding_config: null,
})

const agentOnWire = ({ id, name }) => ({
  id,
  name,
  agent_type: 'letta_v1_agent',
  system: '',
  blocks: [],
  memory: { blocks: [] },
  llm_config: { context_window: 32_000, model: 'model', model_endpoint_type: 'openai' },
  sources: [],
  tags: [],
  tools: [],
})

/**
 * Its agent puts a line about "my name" into core memory, and every other one, without its date,
 * into its archive. As from the vendor's vector index, hits come without metadata.
 */
export function lettaApi(memory) {
  const things = new Map()
  const create = (kind, fields) => {
    const thing = { id: `${kind}-${randomUUID()}`, ...fields }
    things.set(thing.id, thing)
    return thing
  }
  const remove = {
    handle({ params: { id } }) {
      memory.remove(id)
      return things.delete(id) ? {} : reply(404, { detail: 'Not found' })
    },
  }

  function remember({ archive, block_ids }, content) {
    const lines = content.split('\n').filter((line) => !line.startsWith('['))
    for (const line of lines) {
      if (line.includes('my name')) things.get(block_ids[0]).value += line
      else memory.store(archive, [{ text: line }])
    }
  }

  return {
    auth: { authorization: `Bearer ${KEY}` },
    routes: {
      'POST /v1/archives/': {
        body: z.strictObject({ name: z.string(), embedding: z.string().optional() }),
        handle: ({ body }) => create('archive', { name: body.name, created_at: WRITTEN_AT }),
      },
      'POST /v1/archives/{id}/passages/batch': {
        body: z.strictObject({ passages: z.array(passage).min(1) }),
        handle: ({ params, body }) =>
          memory.failing
            ? reply(502, { detail: 'Embedding failed' })
            : memory.store(things.get(params.id).id, body.passages).map(onWire),
      },
      'POST /v1/passages/search': {
        body: z.strictObject({
          query: z.string(),
          archive_id: z.string(),
          limit: z.int().min(1).max(100).default(50),
        }),
        handle: ({ body }) =>
          memory
            .search(body.archive_id, body.query, body.limit)
            .map((hit) => ({ passage: onWire({ ...hit, metadata: {} }), score: hit.score })),
      },
      'POST /v1/blocks/': {
        body: z.strictObject({ label: z.string(), value: z.string() }),
        handle: ({ body }) => ({ ...create('block', body) }),
      },
      'GET /v1/blocks/{id}': { handle: ({ params }) => ({ ...things.get(params.id) }) },
      'POST /v1/agents/': {
        body: z.strictObject({
          name: z.string(),
          model: z.string(),
          embedding: z.string().optional(),
          system: z.string().optional(),
          block_ids: z.array(z.string()),
          tools: z.array(z.string()),
        }),
        handle: ({ body }) => agentOnWire(create('agent', body)),
      },
      'PATCH /v1/agents/{id}/archives/attach/{archive}': {
        handle({ params }) {
          things.get(params.id).archive = params.archive
          return {}
        },
      },
      'POST /v1/agents/{id}/messages': {
        body: z.strictObject({
          messages: z.array(z.strictObject({ role: z.literal('user'), content: z.string() })),
        }),
        handle({ params, body }) {
          const { content } = body.messages[0]
          const failure = content.includes('no credits') ? 'insufficient_credits' : 'llm_api_error'
          if (!memory.failing) remember(things.get(params.id), content)
          const stop_reason = memory.failing ? failure : 'end_turn'
          return { messages: [], stop_reason: { stop_reason }, usage: {} }
        },
      },
      'GET /v1/agents/{id}/archival-memory': {
        query: z.strictObject({
          limit: z.coerce.number(),
          ascending: z.literal('true'),
          after: z.string().optional(),
        }),
        handle({ params, query: { limit: size, after } }) {
          const all = memory.list(things.get(params.id).archive)
          return pageOf(all, { size, after }).items.map(onWire)
        },
      },
      'DELETE /v1/archives/{id}': remove,
      'DELETE /v1/blocks/{id}': remove,
      'DELETE /v1/agents/{id}': remove,
    },
  }
}
