import { randomUUID } from 'node:crypto'
import { z } from 'zod'
import type { Call, Http, JobStatus, Scope, Store } from '../src/kit.ts'
import {
  CallError,
  createHttp,
  defineAdapter,
  optionOrEnv,
  trackJobs,
  withDate,
  withSpeaker,
} from '../src/kit.ts'
import { hitsOf, listing, recalled, reflection } from './hindsight/facts.ts'
import { presetOption, withPreset } from './shared/options.ts'
import { allPages, deleteAt, serverVersion, trackContainer } from './shared/server.ts'

const PAGE_SIZE = 100
// Recall takes a token budget in place of a count. This one is roomy enough not to cut top-k short.
const TOKENS_PER_HIT = 1024
const MAX_CHUNK_TOKENS = 32_768

const hindsightOptions = z.strictObject({
  apiKey: z.string().optional(),
  baseUrl: z.url().optional(),
  observations: z.boolean().default(true),
  extraction: z.enum(['concise', 'verbose', 'verbatim', 'chunks']).optional(),
  instructions: z.string().optional(),
  types: z
    .array(z.enum(['world', 'experience', 'observation']))
    .min(1)
    .optional(),
  budget: z.enum(['low', 'mid', 'high']).default('mid'),
  threshold: z.number().min(0).max(1).default(0),
  chunks: z.boolean().default(false),
  eventDates: z.boolean().default(false),
  preset: presetOption,
})

const operation = z.object({
  status: z.string(),
  error_message: z.string().nullish(),
  result_metadata: z.object({ extraction_errors_count: z.number().optional() }).nullish(),
})
const stats = z.object({
  operations_by_status: z.record(z.string(), z.number()),
  failed_operations: z.number(),
  pending_consolidation: z.number(),
  failed_consolidation: z.number(),
})

export default defineAdapter({
  name: 'hindsight',
  about: {
    summary: 'Hindsight: a self-hosted server, or Hindsight Cloud by its URL',
    kind: 'self-hosted',
    env: {
      HINDSIGHT_BASE_URL: 'The server’s address (http://localhost:8888)',
      HINDSIGHT_API_KEY: 'API key, if the server asks for one',
    },
    methods: ['list', 'clear', 'answer'],
    verified: {
      against: 'real',
      detail: 'hindsight-api-slim 1.1.0 with a scripted model; not Hindsight Cloud.',
    },
  },
  traits: { dates: 'native', readiness: 'signal', persistent: true, paidIngest: true },
  options: withPreset(hindsightOptions, {
    budget: 'high',
    chunks: true,
    eventDates: true,
    observations: false,
    threshold: 0.3,
  }),
  async create(options) {
    const apiKey = optionOrEnv(options.apiKey, 'HINDSIGHT_API_KEY')
    const http = createHttp({
      service: 'Hindsight',
      baseUrl: optionOrEnv(options.baseUrl, 'HINDSIGHT_BASE_URL') ?? 'http://localhost:8888',
      headers: apiKey ? { authorization: `Bearer ${apiKey}` } : {},
      keyCure: 'Check HINDSIGHT_API_KEY.',
      serverCure:
        'Run `pip install hindsight-api "openai<3"` and `hindsight-api`, or set HINDSIGHT_BASE_URL.',
    })
    return {
      version: await serverVersion(http, '/version', 'api_version'),
      open: (scope) => openStore(http, scope, options),
    }
  },
})

function openStore(http: Http, scope: Scope, options: z.output<typeof hindsightOptions>): Store {
  const bankPath = `/v1/default/banks/${scope.id}`
  const settings = {
    enable_observations: options.observations,
    retain_extraction_mode: options.extraction,
    retain_mission: options.instructions,
  }
  const bank = trackContainer(scope.state, {
    create: (call) => http({ method: 'PUT', path: bankPath, body: settings }, call),
    remove: (call) => deleteAt(http, bankPath, call),
  })
  const jobs = trackJobs(scope.state, async (id, call) =>
    statusOf(
      await http({ method: 'GET', path: `${bankPath}/operations/${id}`, reply: operation }, call),
    ),
  )

  async function isConsolidated(call: Call): Promise<boolean> {
    const path = `${bankPath}/stats`
    const query = { refresh: true }
    const onStatus = bank.ifAbsent(undefined)
    const counts = await http(
      { method: 'GET', path, query, reply: stats.optional(), onStatus },
      call,
    )
    if (!counts) return true
    if (counts.failed_operations + counts.failed_consolidation > 0) {
      throw new CallError('permanent', `Hindsight failed to consolidate ${scope.id}. See its log.`)
    }
    const { pending = 0, processing = 0 } = counts.operations_by_status
    // Without observations, facts count as pending for ever.
    return pending + processing + (options.observations ? counts.pending_consolidation : 0) === 0
  }

  return {
    async add(session, call) {
      await bank.ensure(call)
      const item = {
        content: session.turns.map(withSpeaker).join('\n'),
        timestamp: session.localTime ?? session.time ?? 'unset',
        document_id: session.id,
      }
      // The server does the work of one operation id once, so the request may be repeated.
      const body = { items: [item], async: true, operation_id: randomUUID() }
      await http({ method: 'POST', path: `${bankPath}/memories`, body, idempotent: true }, call)
      jobs.track(body.operation_id)
    },
    ready: async (call) => (await jobs.ready(call)) && isConsolidated(call),
    async search({ text, topK, time, localTime }, call) {
      const body = {
        query: text,
        query_timestamp: localTime ?? time,
        types: options.types,
        budget: options.budget,
        max_tokens: topK * TOKENS_PER_HIT,
        min_scores: { semantic: options.threshold },
        include: options.chunks ? { chunks: { max_tokens: MAX_CHUNK_TOKENS } } : undefined,
      }
      const path = `${bankPath}/memories/recall`
      const onStatus = bank.ifAbsent({ results: [] })
      const reply = await http(
        { method: 'POST', path, body, reply: recalled, onStatus, idempotent: true },
        call,
      )
      return hitsOf(reply, options.eventDates).slice(0, topK)
    },
    async answer(query, call) {
      const body = {
        query: withDate(query.text, query),
        fact_types: options.types,
        budget: options.budget,
        include: { facts: {} },
      }
      const path = `${bankPath}/reflect`
      const reply = await http(
        { method: 'POST', path, body, reply: reflection, idempotent: true },
        call,
      )
      return {
        text: reply.text,
        memories: reply.based_on?.memories,
        usage: { inputTokens: reply.usage?.input_tokens, outputTokens: reply.usage?.output_tokens },
      }
    },
    list: (call) =>
      allPages(async (offset = 0) => {
        const path = `${bankPath}/memories/list`
        const query = { limit: PAGE_SIZE, offset }
        const onStatus = bank.ifAbsent({ items: [], total: 0 })
        const page = await http({ method: 'GET', path, query, reply: listing, onStatus }, call)
        const next = offset + page.items.length
        return { items: page.items, next: next < page.total ? next : undefined }
      }),
    clear: bank.remove,
  }
}

function statusOf(reply: z.output<typeof operation>): JobStatus {
  if (reply.status === 'pending' || reply.status === 'processing') return 'pending'
  if (reply.status !== 'completed') return { failed: reply.error_message ?? reply.status }
  // By default the server calls an operation completed even if it dropped chunks.
  const errors = reply.result_metadata?.extraction_errors_count
  return errors ? { failed: `${errors} extraction errors` } : 'done'
}
