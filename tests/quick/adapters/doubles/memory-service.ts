import { randomUUID } from 'node:crypto'
import { z } from 'zod'
import { KEY, pageOf, reply, WRITTEN_AT } from '../kit/index.ts'
import { createKeycloak } from './keycloak.ts'

export const ADMIN_KEY = 'admin-key-0123456789'

const INDEX_BATCH = 100

const limit = z.coerce.number().int().min(1).max(1000)
const namespace = z.tuple([z.literal('user'), z.string(), z.literal('cognition.v1')])
const forbidden = reply(403, { error: 'forbidden' })

const entryOnWire = ({ id, text, conversationId, indexedAt }) => ({
  id,
  conversationId,
  channel: 'history',
  contentType: 'history',
  content: [{ role: 'USER', text }],
  createdAt: WRITTEN_AT,
  indexedAt,
})
const memoryOnWire = ({ id, text, score, user, isProfile, entryIds = [id] }) => ({
  id,
  namespace: ['user', user, 'cognition.v1', isProfile ? 'profile_context' : 'fact'],
  key: isProfile ? 'latest' : id,
  value: { content: text, provenance: isProfile ? undefined : { entry_ids: entryIds } },
  score,
})

/** The server, its cognition processor and Keycloak, behind one address. */
export const memoryServiceWith =
  ({ keycloak = createKeycloak(), cognition = true } = {}) =>
  (memory) => {
    const conversations = new Map()
    const userOf = ({ headers }) =>
      headers.authorization ? keycloak.holderOf(headers) : headers['x-user-id']
    const asUser = (handle) => (request) =>
      userOf(request) ? handle(request, userOf(request)) : reply(401, { error: 'invalid token' })
    const inConversation = (handle) =>
      asUser((request, user) => {
        const conversation = conversations.get(request.params.id)
        return conversation?.user === user ? handle(request, conversation) : forbidden
      })
    const activeOf = (user) =>
      [...conversations.values()].filter((one) => one.user === user && !one.archived)
    const unindexed = () => memory.all().filter(({ indexedAt }) => !indexedAt)
    const stamp = (items) => {
      for (const item of items.slice(0, INDEX_BATCH)) item.indexedAt = WRITTEN_AT
    }
    const search = (scope, query, count, isSemantic = true) =>
      memory
        .search(scope, query)
        // Full-text search needs every word, and the profile is written without an index.
        .filter(({ indexedAt, score }) => (isSemantic ? indexedAt : score === 1))
        .filter(({ isProfile }) => !isProfile)
        .slice(0, count)
    const profileOf = (user) => memory.list(user).find(({ isProfile }) => isProfile)

    const conversationRoutes = {
      'GET /v1/conversations': {
        query: z.strictObject({ limit }),
        handle: asUser((_, user) => ({ data: activeOf(user).map(({ id }) => ({ id })) })),
      },
      'POST /v1/conversations': {
        body: z.strictObject({ title: z.string().max(500) }),
        handle: asUser((_, user) => {
          const id = randomUUID()
          conversations.set(id, { id, user, batch: [] })
          return reply(201, { id })
        }),
      },
      'PATCH /v1/conversations/{id}': {
        body: z.strictObject({ archived: z.literal(true) }),
        handle: inConversation((_, conversation) => {
          conversation.archived = true
          memory.remove(conversation.id)
          return { id: conversation.id }
        }),
      },
      'POST /v1/conversations/{id}/entries': {
        body: z.strictObject({
          channel: z.literal('history'),
          contentType: z.literal('history'),
          content: z.tuple([z.strictObject({ role: z.enum(['USER', 'AI']), text: z.string() })]),
          indexedContent: z.string().max(100_000),
        }),
        handle: inConversation(({ body }, conversation) => {
          const { id, user } = conversation
          const item = { id: randomUUID(), text: body.content[0].text, conversationId: id, user }
          if (cognition) extractLater(conversation, item)
          else memory.store(id, [item])
          return reply(201, entryOnWire(item))
        }),
      },
      'GET /v1/conversations/{id}/entries': {
        query: z.strictObject({
          limit,
          tail: z.literal('true').optional(),
          afterCursor: z.uuid().optional(),
        }),
        handle: inConversation(({ query }, { id }) => {
          const all = memory.list(id)
          const { items, hasMore } = query.tail
            ? { items: all.slice(-query.limit) }
            : pageOf(all, { size: query.limit, after: query.afterCursor })
          const data = items.map(entryOnWire)
          if (!memory.failing) stamp(unindexed())
          return { data, afterCursor: hasMore ? items.at(-1).id : null }
        }),
      },
      'POST /v1/conversations/search': {
        body: z.strictObject({
          query: z.string().min(1).max(1000),
          searchType: z.enum(['semantic', 'fulltext']),
          limit,
          includeEntry: z.literal(false),
          groupByConversation: z.boolean().default(true),
        }),
        handle: asUser(({ body }, user) => {
          const count = body.groupByConversation ? 1 : body.limit
          const hits = activeOf(user).flatMap(({ id }) =>
            search(id, body.query, count, body.searchType === 'semantic'),
          )
          return {
            data: hits.map((hit) => ({
              entryId: hit.id,
              conversationId: hit.conversationId,
              score: hit.score,
            })),
          }
        }),
      },
    }

    /** The processor takes turns in batches. */
    function extractLater(conversation, item) {
      const { user, batch } = conversation
      if (batch.length > 0 && batch.length < INDEX_BATCH) return batch.push(item)
      const items = [item]
      conversation.batch = items
      memory.startJob(user, () => memory.store(user, items.splice(0)))
    }

    const memoryRoutes = {
      'POST /v1/memories/search': {
        body: z.strictObject({ namespace_prefix: namespace, query: z.string().min(1), limit }),
        handle: asUser(({ body }, user) => {
          if (body.namespace_prefix[1] !== user) return forbidden
          const items = search(user, body.query, body.limit).map(memoryOnWire)
          return items.length > 0 ? { items } : {}
        }),
      },
      'GET /v1/memories': {
        query: z.strictObject({ ns: z.array(z.string()).length(4), key: z.literal('latest') }),
        handle: asUser((_, user) =>
          profileOf(user) ? memoryOnWire(profileOf(user)) : reply(404, { error: 'not found' }),
        ),
      },
      'GET /admin/v1/memories': {
        query: z.strictObject({
          namespacePrefix: namespace,
          limit,
          afterCursor: z.string().optional(),
        }),
        handle({ query: { namespacePrefix, limit: size, afterCursor: after } }) {
          const all = (after ? memory.list : memory.listWhileIndexing)(namespacePrefix[1])
          const { items, hasMore } = pageOf(all, { size, after })
          return { items: items.map(memoryOnWire), afterCursor: hasMore ? items.at(-1).id : null }
        },
      },
      'DELETE /admin/v1/memories/{id}': {
        handle({ params: { id } }) {
          memory.remove(memory.all().find((item) => item.id === id).user, [id])
          return reply(204)
        },
      },
      'POST /admin/v1/memory-index/trigger': {
        handle() {
          if (memory.failing) return { triggered: true, stats: { failures: unindexed().length } }
          stamp(unindexed())
          return { triggered: true, stats: { failures: 0 } }
        },
      },
      'GET /admin/v1/memory-index/status': { handle: () => ({ pending: unindexed().length }) },
      'POST /api/consolidate/{user}': {
        handle({ params: { user } }) {
          if (!profileOf(user)) memory.store(user, [{ text: 'The profile', user, isProfile: true }])
          return { status: 'success', userId: user }
        },
      },
    }

    return {
      auth({ path, headers }) {
        if (path.startsWith('/admin/v1/')) return headers['x-api-key'] === ADMIN_KEY
        return headers['x-api-key'] === (path.startsWith('/v1/') ? KEY : undefined)
      },
      routes: { ...keycloak.routes, ...conversationRoutes, ...memoryRoutes },
    }
  }

export const optionsFor = ({ url, key }) => ({
  baseUrl: url,
  cognitionUrl: url,
  keycloak: { url },
  apiKey: key,
  adminApiKey: ADMIN_KEY,
  pollMs: 0,
  stableMs: 30,
})
