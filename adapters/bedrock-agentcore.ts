import { randomUUID } from 'node:crypto'
import { z } from 'zod'
import type { Call, Memory, Scope, Store } from '../src/kit.ts'
import {
  batches,
  CallError,
  defineAdapter,
  isCallError,
  requireEnv,
  shorten,
  untilStable,
  withDate,
} from '../src/kit.ts'
import { connect, type Send } from './bedrock-agentcore/client.ts'
import { contentOf, quietTimes } from './shared/readiness.ts'
import { allPages } from './shared/server.ts'
import { roleOf, spokenParts } from './shared/turns.ts'

const NAME = 'bedrock-agentcore'
/** Of hits, a page, an event's messages and a batch of deletions alike. */
const MAX_ITEMS = 100
// At up to 3 bytes a character this keeps a message within 100 KB, and an event within 10 MB.
const MAX_TURN_CHARACTERS = 16_000
const MAX_QUERY_CHARACTERS = 10_000
const ROLES = { user: 'USER', assistant: 'ASSISTANT', system: 'OTHER' }

const schema = z.strictObject({
  memoryId: z.string().optional(),
  namespace: z
    .string()
    .regex(/^[^{}]*\{actorId\}\/[^{}]*$/, 'expected "{actorId}/" and no other placeholder')
    .default('/memtrial/{actorId}/'),
  region: z.string().optional(),
  baseUrl: z.url().optional(),
  credentials: z
    .strictObject({
      accessKeyId: z.string(),
      secretAccessKey: z.string(),
      sessionToken: z.string().optional(),
    })
    .optional(),
  eventTime: z.enum(['session', 'now']).default('session'),
  ...quietTimes(90_000),
})

const created = z.object({ event: z.object({ eventId: z.string() }) })
const failedJobs = z.object({
  jobs: z.array(z.object({ jobID: z.string(), failureReason: z.string().optional() })),
  nextToken: z.string().optional(),
})
const deleted = z.object({
  failedRecords: z.array(z.object({ errorMessage: z.string().optional() })),
})
const records = z.object({
  memoryRecordSummaries: z.array(
    z.object({
      memoryRecordId: z.string(),
      content: z.object({ text: z.string() }),
      score: z.number().optional(),
      timestamp: z.date().optional(),
    }),
  ),
  nextToken: z.string().optional(),
})

export default defineAdapter({
  name: NAME,
  about: {
    summary: 'Amazon Bedrock AgentCore Memory',
    kind: 'hosted',
    env: {
      BEDROCK_AGENTCORE_MEMORY_ID: 'A memory resource with a long-term strategy',
      AWS_REGION: 'Its region',
      AWS_PROFILE: 'Or any other source of credentials that AWS’s SDK knows',
    },
    methods: ['list', 'clear'],
    verified: {
      against: 'contract',
      detail: 'AWS’s SDK 3.1188.0, driven against a test double; not the live service.',
    },
    experimental: 'Whether events dated before the resource’s expiry period are extracted.',
  },
  traits: {
    maxTopK: MAX_ITEMS,
    dates: 'native',
    readiness: 'stable',
    persistent: true,
    paidIngest: true,
  },
  options: schema,
  async create(options) {
    const { send, close } = await connect({
      memoryId: requireEnv(NAME, options.memoryId, 'BEDROCK_AGENTCORE_MEMORY_ID'),
      region: requireEnv(NAME, options.region, 'AWS_REGION', 'AWS_DEFAULT_REGION'),
      endpoint: options.baseUrl,
      credentials: options.credentials,
    })
    return {
      traits: { dates: options.eventTime === 'now' ? 'text' : 'native' },
      open: (scope) => openStore(send, scope, options),
      close,
    }
  },
})

function openStore(send: Send, scope: Scope, options: z.output<typeof schema>): Store {
  const { id: actorId, state } = scope
  const namespacePath = options.namespace.replace('{actorId}', actorId)
  const events = (): { sessionId: string; eventId: string }[] => state.get('events') ?? []

  function read(searchCriteria: object | undefined, call: Call): Promise<Memory[]> {
    const operation = searchCriteria ? 'retrieveMemoryRecords' : 'listMemoryRecords'
    return allPages<Memory, string>(async (nextToken) => {
      const input = { namespacePath, searchCriteria, maxResults: MAX_ITEMS, nextToken }
      const page = await send(operation, input, records, call)
      const items = page.memoryRecordSummaries.map((record) => ({
        id: record.memoryRecordId,
        text: record.content.text,
        score: record.score,
        time: state.get('undated') ? undefined : record.timestamp?.toISOString(),
      }))
      return { items, next: page.nextToken }
    })
  }
  const list = (call: Call): Promise<Memory[]> => read(undefined, call)
  const stability = untilStable(async (call) => contentOf(await list(call)), options)

  return {
    async add(session, call) {
      stability.reset()
      const time = options.eventTime === 'session' ? session.time : undefined
      if (!time) state.set('undated', true)
      const sessionId = `session-${events().length}`
      const parts = spokenParts(session.turns, MAX_TURN_CHARACTERS)
      for (const [index, turns] of batches(parts, MAX_ITEMS).entries()) {
        const payload = turns.map((turn) => ({
          conversational: {
            role: ROLES[roleOf(turn)],
            content: { text: withDate(turn.text, session) },
          },
        }))
        const eventTimestamp = new Date(time ? Date.parse(time) + index : Date.now())
        // The token makes a repeated request harmless.
        const input = { actorId, sessionId, eventTimestamp, payload, clientToken: randomUUID() }
        const { event } = await send('createEvent', input, created, call)
        state.set('events', [...events(), { sessionId, eventId: event.eventId }])
      }
    },
    // Only a failure is ever signalled.
    async ready(call) {
      const isStable = await stability.ready(call)
      const [job] = await allPages(async (nextToken?: string) => {
        const input = { filter: { actorId, status: 'FAILED' }, nextToken }
        const page = await send('listMemoryExtractionJobs', input, failedJobs, call)
        return { items: page.jobs, next: page.nextToken }
      })
      if (!job) return isStable
      throw new CallError('permanent', `extraction job ${job.jobID} failed: ${job.failureReason}`)
    },
    search: ({ text, topK }, call) =>
      read({ searchQuery: shorten(text, MAX_QUERY_CHARACTERS), topK }, call),
    list,
    async clear(call) {
      for (const event of events()) {
        await send('deleteEvent', { actorId, ...event }, z.unknown(), call).catch((error) => {
          if (!isCallError(error) || error.status !== 404) throw error
        })
      }
      state.set('events', [])
      for (const batch of batches(await list(call), MAX_ITEMS)) {
        const input = { records: batch.map(({ id }) => ({ memoryRecordId: id })) }
        const [kept] = (await send('batchDeleteMemoryRecords', input, deleted, call)).failedRecords
        if (kept) throw new CallError('transient', `AgentCore kept a record: ${kept.errorMessage}`)
      }
    },
  }
}
