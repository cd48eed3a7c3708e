import { z } from 'zod'
import { KEY, pageOf, reply, WRITTEN_AT } from '../kit/index.ts'

export const MEMORY_ID = 'bench-0123456789'

const MEMORY = `/memories/${MEMORY_ID}`
const SIGNED = new RegExp(`Credential=${KEY}/.*us-east-1/bedrock-agentcore/`)

const actorId = z.string().regex(/^[a-zA-Z0-9][\w/-]{0,254}$/)
const paging = {
  maxResults: z.int().min(1).max(100).default(20),
  nextToken: z.string().optional(),
}
const conversational = z.strictObject({
  role: z.enum(['USER', 'ASSISTANT', 'TOOL', 'OTHER']),
  content: z.strictObject({
    text: z.string().refine((text) => text && Buffer.byteLength(text) <= 100_000),
  }),
})

const namespaceOf = (actor) => `/memtrial/${actor}/`

function page(all, { maxResults, nextToken }) {
  // The service may give fewer than were asked for.
  const { items, hasMore } = pageOf(all, { size: Math.min(maxResults, 60), after: nextToken })
  const memoryRecordSummaries = items.map(({ id, text, score, timestamp, namespace }) => ({
    memoryRecordId: `mem-${id}`,
    content: { text },
    memoryStrategyId: 'facts-1',
    namespaces: [namespace],
    createdAt: Date.parse(WRITTEN_AT) / 1000,
    timestamp,
    score,
  }))
  return { memoryRecordSummaries, nextToken: hasMore ? items.at(-1).id : undefined }
}

/** Like the built-in strategies, it keeps facts about the user only. */
export const agentCore = (memory) => {
  const events = new Set()
  const failures = []
  let written = 0
  return {
    auth: ({ headers }) => SIGNED.test(headers.authorization),
    routes: {
      [`POST ${MEMORY}/events`]: {
        body: z.strictObject({
          actorId,
          sessionId: z.string().regex(/^[a-zA-Z0-9][\w-]{0,99}$/),
          eventTimestamp: z.number().max(1e11),
          payload: z.array(z.strictObject({ conversational })).min(1).max(100),
          clientToken: z.string(),
        }),
        handle({ body: { clientToken: _, ...event } }) {
          const namespace = namespaceOf(event.actorId)
          const said = event.payload.filter(({ conversational }) => conversational.role === 'USER')
          const items = said.map((message) => ({
            text: message.conversational.content.text,
            timestamp: event.eventTimestamp,
            namespace,
          }))
          const jobID = memory.enqueue(namespace, items)
          if (memory.failing) failures.push({ jobID, actorId: event.actorId })
          const eventId = `${++written}#ab12`
          events.add([event.actorId, event.sessionId, eventId].join())
          return reply(201, { event: { ...event, memoryId: MEMORY_ID, eventId } })
        },
      },
      [`DELETE ${MEMORY}/actor/{actor}/sessions/{session}/events/{eventId}`]: {
        handle: ({ params: { actor, session, eventId } }) =>
          events.delete([actor, session, eventId].join())
            ? { eventId }
            : reply(404, { __type: 'ResourceNotFoundException', message: 'No such event' }),
      },
      [`POST ${MEMORY}/extractionJobs`]: {
        body: z.strictObject({ filter: z.strictObject({ actorId, status: z.literal('FAILED') }) }),
        handle: ({ body: { filter } }) => ({
          jobs: failures
            .filter((job) => job.actorId === filter.actorId)
            .map((job) => ({ ...job, messages: { messagesList: [] }, failureReason: 'THROTTLED' })),
        }),
      },
      [`POST ${MEMORY}/retrieve`]: {
        body: z.strictObject({
          namespacePath: z.string(),
          searchCriteria: z.strictObject({
            searchQuery: z.string().min(1).max(10_000),
            topK: z.int().min(1).max(100).default(10),
          }),
          ...paging,
        }),
        handle({ body }) {
          const { searchQuery, topK } = body.searchCriteria
          return page(memory.search(body.namespacePath, searchQuery, topK), body)
        },
      },
      [`POST ${MEMORY}/memoryRecords`]: {
        body: z.strictObject({ namespacePath: z.string(), ...paging }),
        handle({ body: { namespacePath, ...rest } }) {
          const list = rest.nextToken ? memory.list : memory.listWhileIndexing
          return page(list(namespacePath), rest)
        },
      },
      [`POST ${MEMORY}/memoryRecords/batchDelete`]: {
        body: z.strictObject({
          records: z.array(z.strictObject({ memoryRecordId: z.string() })).max(100),
        }),
        handle({ body: { records } }) {
          const marked = (status) => records.map((record) => ({ ...record, status }))
          if (memory.failing) return { successfulRecords: [], failedRecords: marked('FAILED') }
          const ids = records.map(({ memoryRecordId }) => memoryRecordId.slice('mem-'.length))
          const { namespace } = memory.all().find(({ id }) => id === ids[0])
          memory.remove(namespace, ids)
          return { successfulRecords: marked('SUCCEEDED'), failedRecords: [] }
        },
      },
    },
  }
}
