import { z } from 'zod'
import { KEY, pageOf, reply, WRITTEN_AT } from '../kit/index.ts'

const auth = { authorization: `Bearer ${KEY}` }
const stamps = { createdAt: WRITTEN_AT, updatedAt: WRITTEN_AT }

const tag = z.string().regex(/^[\w.-]{1,100}$/)
const addition = {
  content: z.string().min(1),
  metadata: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])).optional(),
  dreaming: z.enum(['instant', 'dynamic']).default('dynamic'),
}
const search = {
  limit: z.int().min(1).max(100).default(10),
  threshold: z.number().min(0).max(1).default(0.5),
  searchMode: z.enum(['memories', 'hybrid']),
  rewriteQuery: z.boolean().optional(),
  include: z.strictObject({ documents: z.boolean() }).optional(),
}
const paging = { page: z.coerce.number().min(1), limit: z.coerce.number().min(1).max(100) }

/** What the two APIs share. Each line that has a speaker becomes a memory. */
function engine(memory) {
  return {
    add(scope, { content, metadata }) {
      const lines = content.split('\n').filter((line) => !line.startsWith('['))
      const items = lines.map((text) => ({ text, metadata }))
      return { id: memory.enqueue(scope, items), status: 'queued' }
    },
    // The chunks are indexed at once; the memories take longer.
    progress(id) {
      const status = memory.poll(id)
      return {
        status: status === 'failed' ? 'failed' : 'done',
        dreamingStatus: status === 'pending' ? 'dreaming' : 'done',
      }
    },
    search: (scope, query, { limit, threshold, searchMode, include }) =>
      memory
        .search(scope, query, limit)
        .filter(({ score }) => score >= threshold)
        .map(({ id, text, score, metadata, eventDate }) => ({
          hit: {
            id,
            [searchMode === 'hybrid' && !eventDate ? 'chunk' : 'memory']: text,
            similarity: score,
            ...(eventDate && { metadata: { temporalContext: { eventDate } } }),
          },
          source: include?.documents ? { id: `document-${id}`, metadata } : undefined,
        })),
    list(scope, { page, limit }) {
      const { items, total, pages } = pageOf(memory.list(scope), { page, size: limit })
      const entries = items.map(({ id, text, isLatest = true }) => ({
        id,
        memory: text,
        isLatest,
        isForgotten: false,
      }))
      const pagination = { currentPage: page, limit, totalItems: total, totalPages: pages }
      return { entries, pagination }
    },
  }
}

export function supermemoryCloud(memory) {
  const core = engine(memory)
  const flags = { metadata: {}, isInference: false, system: stamps }
  return {
    auth,
    routes: {
      'POST /ns/{ns}/document': {
        body: z.strictObject({ ...addition, date: z.iso.datetime().optional() }),
        handle: ({ params, body }) => core.add(params.ns, body),
      },
      'GET /ns/{ns}/document/{id}': {
        handle: ({ params: { id } }) => ({
          id,
          type: 'text',
          metadata: {},
          system: { ...core.progress(id), ...stamps },
        }),
      },
      'POST /ns/{ns}/search': {
        body: z.strictObject({
          ...search,
          query: z.string().min(1),
          rerank: z.enum(['none', 'order', 'aggregate']).optional(),
        }),
        handle: ({ params, body }) => ({
          results: core.search(params.ns, body.query, body).map(({ hit, source }) => ({
            ...flags,
            ...hit,
            isLatest: true,
            included: source && { document: { ...source, system: stamps } },
          })),
          searchTime: 1,
        }),
      },
      'POST /ns/{ns}/list/memories': {
        query: z.strictObject(paging),
        body: z.strictObject({}),
        handle({ params, query }) {
          const { entries, pagination } = core.list(params.ns, query)
          const memories = entries.map((one) => ({ ...one, ...flags, isStatic: false, version: 1 }))
          return { documents: [], chunks: [], memories, pagination }
        },
      },
      'DELETE /ns/{ns}': {
        handle({ params: { ns } }) {
          const count = memory.remove(ns)
          if (count === 0) return reply(404, { error: 'Namespace not found' })
          const counts = { deletedDocumentsCount: 1, deletedMemoriesCount: count }
          return { status: 'deleted', namespace: ns, ...counts }
        },
      },
    },
  }
}

export function supermemoryServer(memory) {
  const core = engine(memory)
  return {
    auth,
    routes: {
      'POST /v3/documents': {
        body: z.strictObject({
          ...addition,
          containerTag: tag,
          documentDate: z.iso.datetime().optional(),
        }),
        handle: ({ body }) => core.add(body.containerTag, body),
      },
      'GET /v3/documents/{id}': {
        handle: ({ params: { id } }) => ({
          id,
          type: 'text',
          raw: null,
          latestRevision: 1,
          taskType: 'memory',
          ...stamps,
          ...core.progress(id),
          // A failure of the model does not show.
          status: 'done',
        }),
      },
      'POST /v4/search': {
        body: z.strictObject({
          ...search,
          q: z.string().min(1),
          containerTag: tag,
          rerank: z.boolean().optional(),
        }),
        handle({ body }) {
          const results = core.search(body.containerTag, body.q, body).map(({ hit, source }) => ({
            metadata: null,
            ...hit,
            updatedAt: WRITTEN_AT,
            documents: source && [{ ...source, ...stamps }],
          }))
          return { results, total: results.length, timing: 1 }
        },
      },
      'POST /v4/memories/list': {
        body: z.strictObject({ ...paging, containerTags: z.array(tag).length(1) }),
        handle({ body }) {
          const { entries, pagination } = core.list(body.containerTags[0], body)
          return { memoryEntries: entries, pagination }
        },
      },
      'DELETE /v3/container-tags/{tag}': {
        handle: ({ params }) =>
          memory.remove(params.tag) > 0 ? { success: true } : reply(404, { error: 'Not found' }),
      },
    },
  }
}
