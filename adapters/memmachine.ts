import { z } from 'zod'
import type { Call, Http, Memory, Scope, Store } from '../src/kit.ts'
import {
  createHttp,
  defineAdapter,
  optionOrEnv,
  requireEnv,
  untilStable,
  withDate,
  withSpeaker,
} from '../src/kit.ts'
import { interleave } from './shared/hits.ts'
import { contentOf } from './shared/readiness.ts'
import { allPages, serverVersion, trackContainer } from './shared/server.ts'

const PAGE_SIZE = 100
// The server lets its last few messages wait for five minutes before it extracts from them.
const DEFAULT_STABLE_MS = 330_000
const EDITIONS = {
  server: { baseUrl: 'http://localhost:8080', prefix: '/api/v2' },
  platform: { baseUrl: 'https://api.memmachine.ai', prefix: '/v2' },
}

const memMachineOptions = z.strictObject({
  edition: z.enum(['server', 'platform']).default('server'),
  apiKey: z.string().optional(),
  baseUrl: z.url().optional(),
  orgId: z.string().optional(),
  semantic: z.boolean().default(false),
  stableMs: z.number().min(0).default(DEFAULT_STABLE_MS),
  expandContext: z.int().min(0).default(0),
  agentMode: z.boolean().default(false),
})
type Options = z.output<typeof memMachineOptions>

const episodes = z.array(
  z
    .object({
      uid: z.string(),
      content: z.string(),
      producer_id: z.string(),
      score: z.number().nullish(),
      metadata: z.record(z.string(), z.string().catch('')).nullish(),
    })
    .transform(
      ({ uid, content, producer_id, score, metadata }): Memory => ({
        id: uid,
        text: content.startsWith(`${producer_id}: `) ? content : `${producer_id}: ${content}`,
        score: score ?? undefined,
        // `created_at` would give an undated session the time of ingestion.
        time: metadata?.session_time,
        sessionId: metadata?.session_id,
        turnIds: metadata?.turn_id ? [metadata.turn_id] : undefined,
      }),
    ),
)
const features = z.array(
  z
    .object({ tag: z.string(), feature_name: z.string(), value: z.string() })
    .transform(
      ({ tag, feature_name, value }): Memory => ({ text: `${tag}, ${feature_name}: ${value}` }),
    ),
)
const found = z
  .object({
    content: z.object({
      episodic_memory: z.object({ long_term_memory: z.object({ episodes }) }).nullish(),
      semantic_memory: features.nullish(),
    }),
  })
  .transform(({ content }) => [
    content.episodic_memory?.long_term_memory.episodes ?? [],
    content.semantic_memory ?? [],
  ])
const listed = z
  .object({
    content: z.object({ episodic_memory: episodes.nullish(), semantic_memory: features.nullish() }),
  })
  .transform(({ content }) => [
    ...(content.episodic_memory ?? []),
    ...(content.semantic_memory ?? []),
  ])

export default defineAdapter({
  name: 'memmachine',
  about: {
    summary: 'MemMachine: a self-hosted server, or the hosted platform',
    kind: 'self-hosted',
    env: {
      MEMMACHINE_BASE_URL: 'Another address than the edition’s default',
      MEMMACHINE_API_KEY: 'API key; needed by the platform',
      MEMMACHINE_ORG_ID: 'The organisation that holds the projects (memtrial)',
    },
    methods: ['list', 'clear'],
    verified: {
      against: 'real',
      detail: 'memmachine-server 0.4.0 with a scripted model; the platform against a double only.',
    },
    experimental: 'The platform is assumed to have the server’s project routes.',
  },
  traits: { dates: 'native', readiness: 'immediate', persistent: true, paidIngest: true },
  options: memMachineOptions,
  async create(options) {
    const edition = EDITIONS[options.edition]
    const isHosted = options.edition === 'platform'
    const apiKey = isHosted
      ? requireEnv('memmachine', options.apiKey, 'MEMMACHINE_API_KEY')
      : optionOrEnv(options.apiKey, 'MEMMACHINE_API_KEY')
    const address = optionOrEnv(options.baseUrl, 'MEMMACHINE_BASE_URL') ?? edition.baseUrl
    const http = createHttp({
      service: 'MemMachine',
      // The vendor's clients disagree on whether the variable includes the prefix.
      baseUrl: address.replace(/(\/api)?(\/v2)?\/*$/, '') + edition.prefix,
      headers: apiKey ? { authorization: `Bearer ${apiKey}` } : {},
      keyCure: 'Check MEMMACHINE_API_KEY.',
      serverCure: isHosted
        ? undefined
        : 'Run `pip install memmachine-server` and `memmachine-server`, or set MEMMACHINE_BASE_URL.',
    })
    return {
      version: isHosted ? 'platform v2' : await serverVersion(http, '/health'),
      traits: options.semantic ? { readiness: 'stable' } : {},
      open: (scope) => openStore(http, scope, options),
    }
  },
})

function openStore(http: Http, scope: Scope, options: Options): Store {
  const orgId = optionOrEnv(options.orgId, 'MEMMACHINE_ORG_ID') ?? 'memtrial'
  const ids = { org_id: orgId, project_id: scope.id }
  const types = options.semantic ? ['episodic', 'semantic'] : ['episodic']
  const post = (path: string, fields = {}) =>
    ({ method: 'POST', path, body: { ...ids, ...fields }, idempotent: true }) as const

  const project = trackContainer(scope.state, {
    async create(call) {
      await http({ ...post('/projects'), onStatus: { 409: undefined } }, call)
      // Short-term memory holds the latest turns, unranked, and takes them out of the ranked hits.
      await http(post('/memory/episodic/config', { short_term_memory_enabled: false }), call)
    },
    remove: (call) => http({ ...post('/projects/delete'), onStatus: { 404: undefined } }, call),
  })
  const list = (type: string, call: Call): Promise<Memory[]> =>
    allPages(async (page = 0) => {
      const request = post('/memories/list', { type, page_size: PAGE_SIZE, page_num: page })
      const items = await http({ ...request, reply: listed, onStatus: project.ifAbsent([]) }, call)
      return { items, next: items.length === PAGE_SIZE ? page + 1 : undefined }
    })
  const profile = untilStable(async (call) => contentOf(await list('semantic', call)), {
    stableMs: options.stableMs,
    settleMs: options.stableMs,
  })

  return {
    async add(session, call) {
      if (session.turns.length === 0) return
      await project.ensure(call)
      const messages = session.turns.map((turn, index) => ({
        // The semantic extractor sees nothing of a message but its content.
        content: options.semantic
          ? withSpeaker({ ...turn, text: withDate(turn.text, session) })
          : turn.text,
        producer: turn.speaker ?? turn.role,
        role: turn.role,
        // Neighbours are found by time, so turns lie a millisecond apart.
        timestamp: session.time && new Date(Date.parse(session.time) + index).toISOString(),
        metadata: { session_id: session.id, session_time: session.time, turn_id: turn.id },
      }))
      await http({ ...post('/memories', { types, messages }), idempotent: false }, call)
      profile.reset()
    },
    ready: options.semantic ? profile.ready : undefined,
    async search({ text, topK }, call) {
      const request = post('/memories/search', {
        query: text,
        top_k: topK,
        types,
        expand_context: options.expandContext,
        agent_mode: options.agentMode,
      })
      const rankings = await http(
        { ...request, reply: found, onStatus: project.ifAbsent([]) },
        call,
      )
      return interleave(rankings, topK)
    },
    list: async (call) => (await Promise.all(types.map((type) => list(type, call)))).flat(),
    clear: project.remove,
  }
}
