import { z } from 'zod'
import { KEY, pageOf, reply, WRITTEN_AT } from '../kit/index.ts'

const id = z.string().regex(/^[\w:-]+$/)
const type = z.enum(['episodic', 'semantic'])
const inProject = (fields = {}) => z.strictObject({ org_id: id, project_id: id, ...fields })
const keyOf = ({ org_id, project_id }) => `${org_id}/${project_id}`

const episodeOnWire = ({ id, text, producer, role, timestamp, metadata }) => ({
  uid: id,
  content: text,
  producer_id: producer,
  producer_role: role,
  created_at: timestamp ?? WRITTEN_AT,
  metadata,
})
const featureOnWire = ({ text }) => ({
  category: 'profile',
  tag: 'Life',
  feature_name: 'news',
  value: text,
})

export const memMachineAt = (prefix) => (memory) => {
  const projects = new Map()
  const profileOf = (key) => `${key}/profile`
  const route = (fields, handle) => ({
    body: inProject(fields),
    handle: ({ body }) =>
      projects.has(keyOf(body))
        ? handle(keyOf(body), body)
        : reply(404, { detail: { code: 404, message: 'Project does not exist' } }),
  })

  function search(key, { query, top_k, types }) {
    const recent = projects.get(key).hasShortTerm ? memory.list(key).slice(-top_k) : []
    const ranked = memory
      .search(key, query, top_k)
      .filter((hit) => !recent.some(({ id }) => id === hit.id))
      .map((hit) => ({ ...episodeOnWire(hit), score: hit.score }))
    const episodic_memory = {
      long_term_memory: { episodes: ranked },
      short_term_memory: { episodes: recent.map(episodeOnWire), episode_summary: [''] },
    }
    const features = memory.search(profileOf(key), query, top_k).map(featureOnWire)
    return { episodic_memory, semantic_memory: types.includes('semantic') ? features : undefined }
  }

  function list(key, { type, page_size: size, page_num }) {
    const page = (items) => pageOf(items, { size, page: page_num + 1 }).items
    if (type === 'semantic') {
      return { semantic_memory: page(memory.listWhileIndexing(profileOf(key))).map(featureOnWire) }
    }
    const episodes = page(memory.list(key)).map(episodeOnWire)
    return { episodic_memory: episodes.map((episode) => ({ ...episode, session_key: key })) }
  }

  const routes = {
    'GET /health': { handle: () => ({ status: 'healthy', version: '0.4.0' }) },
    'POST /projects': {
      body: inProject(),
      handle({ body }) {
        if (projects.has(keyOf(body))) return reply(409, { detail: 'Project already exists' })
        projects.set(keyOf(body), { hasShortTerm: true })
        return reply(201, { ...body, config: { embedder: '', reranker: '' } })
      },
    },
    'POST /memory/episodic/config': route(
      { short_term_memory_enabled: z.boolean() },
      (key, body) => {
        projects.set(key, { hasShortTerm: body.short_term_memory_enabled })
        return reply(204)
      },
    ),
    'POST /memories': route(
      {
        types: z.array(type).min(1),
        messages: z
          .array(
            z.strictObject({
              content: z.string(),
              producer: z.string(),
              role: z.string(),
              timestamp: z.iso.datetime().optional(),
              metadata: z.record(z.string(), z.string()),
            }),
          )
          .min(1),
      },
      (key, { types, messages }) => {
        if (memory.failing) return reply(500, { detail: 'The embedder failed' })
        const items = messages.map(({ content, ...message }) => ({ text: content, ...message }))
        if (types.includes('semantic')) memory.enqueue(profileOf(key), items)
        return { results: memory.store(key, items).map(({ id }) => ({ uid: id })) }
      },
    ),
    'POST /memories/search': route(
      {
        query: z.string(),
        top_k: z.int().min(1),
        types: z.array(type).min(1),
        expand_context: z.int(),
        agent_mode: z.boolean(),
      },
      (key, body) => ({ status: 0, content: search(key, body) }),
    ),
    'POST /memories/list': route({ type, page_size: z.int(), page_num: z.int() }, (key, body) => ({
      status: 0,
      content: list(key, body),
    })),
    'POST /projects/delete': route({}, (key) => {
      projects.delete(key)
      for (const scope of [key, profileOf(key)]) memory.remove(scope)
      return reply(204)
    }),
  }
  return { auth: { authorization: `Bearer ${KEY}` }, prefix, routes }
}
