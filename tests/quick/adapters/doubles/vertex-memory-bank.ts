import { z } from 'zod'
import { KEY, pageOf, reply, WRITTEN_AT } from '../kit/index.ts'

export const ENGINE = 'projects/acme/locations/us-central1/reasoningEngines/42'

const MODELS = 'projects/acme/locations/us-central1/publishers/google/models'

const scope = z.strictObject({ user_id: z.string().regex(/^[^*]+$/) })
const size = z
  .int()
  .positive()
  .default(3)
  .transform((count) => Math.min(count, 100))
const content = z.strictObject({
  role: z.enum(['user', 'model']),
  parts: z.array(z.strictObject({ text: z.string().min(1) })).min(1),
})

const onWire = ({ id, text, user, score, metadata }) => ({
  memory: {
    name: `${ENGINE}/memories/${id}`,
    fact: text,
    scope: { user_id: user },
    metadata,
    createTime: WRITTEN_AT,
  },
  distance: score === undefined ? undefined : 1 - score,
})

/** It keeps facts about the user only, and without the date that was in their text. */
export const vertexMemoryBank = (memory) => {
  const operation = {
    handle({ params: { job }, path }) {
      const status = memory.poll(job)
      const name = path.slice(1)
      if (status === 'pending') return { name }
      const error = status === 'failed' ? { code: 13, message: 'Generation failed' } : undefined
      return { name, done: true, error }
    },
  }
  return {
    auth: { authorization: `Bearer ${KEY}` },
    prefix: '/v1beta1',
    routes: {
      [`GET /${ENGINE}`]: {
        handle: () => ({
          name: ENGINE,
          contextSpec: {
            memoryBankConfig: {
              generationConfig: { model: `${MODELS}/gemini-2.5-flash` },
              customizationConfigs: [{ scopeKeys: ['user_id'] }],
            },
          },
        }),
      },
      [`POST /${ENGINE}/memories:generate`]: {
        body: z.strictObject({
          scope,
          directContentsSource: z.strictObject({
            events: z.array(z.strictObject({ content })).min(1),
          }),
          disableConsolidation: z.boolean().optional(),
          metadata: z.record(z.string(), z.strictObject({ stringValue: z.string() })).optional(),
        }),
        handle({ body }) {
          const user = body.scope.user_id
          const said = body.directContentsSource.events.filter((one) => one.content.role === 'user')
          const items = said.map((event) => ({
            text: event.content.parts[0].text.replace(/^\[.*?\] /, ''),
            metadata: body.metadata,
            user,
          }))
          return { name: `${ENGINE}/operations/${memory.enqueue(user, items)}` }
        },
      },
      [`GET /${ENGINE}/operations/{job}`]: operation,
      [`GET /${ENGINE}/memories/{id}/operations/{job}`]: operation,
      [`POST /${ENGINE}/memories:retrieve`]: {
        body: z.union([
          z.strictObject({
            scope,
            similaritySearchParams: z.strictObject({ searchQuery: z.string().min(1), topK: size }),
          }),
          z.strictObject({
            scope,
            simpleRetrievalParams: z.strictObject({
              pageSize: size,
              pageToken: z.string().optional(),
            }),
          }),
        ]),
        handle({ body: { scope, similaritySearchParams: search, simpleRetrievalParams: page } }) {
          const { items, hasMore } = search
            ? { items: memory.search(scope.user_id, search.searchQuery, search.topK) }
            : pageOf(memory.list(scope.user_id), { size: page.pageSize, after: page.pageToken })
          if (items.length === 0) return {}
          const nextPageToken = hasMore ? items.at(-1).id : undefined
          return { retrievedMemories: items.map(onWire), nextPageToken }
        },
      },
      [`DELETE /${ENGINE}/memories/{id}`]: {
        handle({ params: { id } }) {
          const user = memory.all().find((item) => item.id === id)?.user
          if (!user) return reply(404, { error: { code: 404, status: 'NOT_FOUND' } })
          const job = memory.startJob(user, () => memory.remove(user, [id]))
          return { name: `${ENGINE}/memories/${id}/operations/${job}` }
        },
      },
    },
  }
}
