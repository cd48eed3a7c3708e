import { z } from 'zod'
import type { Call, Http, Memory, Scope, Store, Turn } from '../src/kit.ts'
import {
  batches,
  createHttp,
  defineAdapter,
  optionOrEnv,
  requireEnv,
  untilStable,
} from '../src/kit.ts'
import { serverSessions } from './shared/origins.ts'
import { allPages, serverVersion } from './shared/server.ts'

const MAX_MESSAGES = 500
const PAGE_SIZE = 100
const BASE_URLS = { server: 'http://127.0.0.1:8000', platform: 'https://api.evermind.ai' }

const everOsOptions = z.strictObject({
  edition: z.enum(['server', 'platform']).default('server'),
  apiKey: z.string().optional(),
  baseUrl: z.url().optional(),
  method: z.enum(['keyword', 'vector', 'hybrid', 'agentic']).default('hybrid'),
  profile: z.boolean().default(false),
  stableMs: z.number().min(0).default(30_000),
})

const episodes = z
  .array(
    z
      .object({
        id: z.string(),
        subject: z.string(),
        episode: z.string(),
        session_id: z.string().nullish(),
        score: z.number().optional(),
      })
      .transform(
        ({ id, subject, episode, session_id, score }): Memory => ({
          id,
          text: `${subject}: ${episode}`,
          score,
          sessionId: session_id ?? undefined,
        }),
      ),
  )
  .default([])
const profiles = z
  .array(
    z
      .object({ id: z.string(), profile_data: z.record(z.string(), z.unknown()).nullish() })
      .transform(
        ({ id, profile_data }): Memory => ({ id, text: JSON.stringify(profile_data ?? {}) }),
      ),
  )
  .default([])
const found = z.object({ data: z.object({ episodes, profiles }) })
const listing = z.object({ data: z.object({ episodes, total_count: z.number() }) })
const health = z.object({ cascade: z.object({ pending: z.number() }) })

export default defineAdapter({
  name: 'everos',
  about: {
    summary: 'EverOS: the local server, or EverOS Cloud',
    kind: 'self-hosted',
    env: {
      EVEROS_BASE_URL: 'Another address than the edition’s default',
      EVEROS_API_KEY: 'API key; needed by the platform',
    },
    methods: ['list', 'clear'],
    verified: {
      against: 'real',
      detail:
        'everos 1.5.1 with a scripted model; the platform, which alone can clear, against a ' +
        'double and its SDK (everos-cloud 1.2.0) only.',
    },
  },
  traits: {
    maxTopK: 100,
    dates: 'native',
    readiness: 'stable',
    persistent: true,
    paidIngest: true,
  },
  options: everOsOptions,
  async create(options) {
    const isHosted = options.edition === 'platform'
    const apiKey = isHosted
      ? requireEnv('everos', options.apiKey, 'EVEROS_API_KEY')
      : optionOrEnv(options.apiKey, 'EVEROS_API_KEY')
    const http = createHttp({
      service: 'EverOS',
      baseUrl: optionOrEnv(options.baseUrl, 'EVEROS_BASE_URL') ?? BASE_URLS[options.edition],
      headers: apiKey ? { authorization: `Bearer ${apiKey}` } : {},
      keyCure: 'Check EVEROS_API_KEY.',
      serverCure: isHosted
        ? undefined
        : 'Run `pip install everos`, `everos init` and `everos server start`, or set EVEROS_BASE_URL.',
    })
    return {
      version: isHosted ? 'platform v2' : await serverVersion(http, '/health'),
      open: (scope) => openStore(http, scope, options),
    }
  },
})

function openStore(http: Http, scope: Scope, options: z.output<typeof everOsOptions>): Store {
  const isHosted = options.edition === 'platform'
  const sessions = serverSessions(scope)
  const owner = { user_id: scope.id }
  const post = (route: string, fields: object, idempotent = true) => {
    const body = { app_id: 'memtrial', project_id: scope.id, ...fields }
    return { method: 'POST', path: `/api/v2/memory/${route}`, body, idempotent } as const
  }
  const listEpisodes = (call: Call): Promise<Memory[]> =>
    allPages(async (page = 1) => {
      const request = post('get', { ...owner, memory_type: 'episode', page, page_size: PAGE_SIZE })
      const { data } = await http({ ...request, reply: listing }, call)
      return { items: data.episodes, next: page * PAGE_SIZE < data.total_count ? page + 1 : null }
    })

  // The local server writes a session's episodes before it replies, and indexes them later.
  const awaited = new Set<string>()
  async function isIndexed(call: Call): Promise<boolean> {
    for (const { sessionId = '' } of await listEpisodes(call)) awaited.delete(sessionId)
    const { cascade } = await http({ method: 'GET', path: '/health', reply: health }, call)
    return awaited.size === 0 && cascade.pending === 0
  }
  // Atomic facts and the profile follow the episodes, and nothing reports on them.
  const quiet = untilStable(async (call) => (await listEpisodes(call)).length, {
    stableMs: options.stableMs,
    // The local server has its own sign of progress, so a count that never moves is no warning.
    settleMs: isHosted ? undefined : options.stableMs,
  })

  return {
    async add(session, call) {
      const { id: session_id, startMs } = sessions.enter(session)
      const messages = session.turns.map((turn, index) => ({
        ...senderOf(turn, scope),
        timestamp: startMs + index,
        content: turn.text,
      }))
      for (const batch of batches(messages, MAX_MESSAGES)) {
        await http(post('add', { session_id, messages: batch, async_mode: false }, false), call)
      }
      await http(post('flush', { session_id }, false), call)
      if (messages.some(({ role, content }) => role === 'user' && content.trim())) {
        awaited.add(session_id)
      }
      quiet.reset()
    },
    ready: async (call) => (await quiet.ready(call)) && (isHosted || isIndexed(call)),
    async search({ text, topK }, call) {
      const { method, profile: include_profile } = options
      const request = post('search', {
        ...owner,
        query: text,
        top_k: topK,
        method,
        include_profile,
      })
      const { data } = await http({ ...request, reply: found }, call)
      return [...data.profiles, ...sessions.trace(data.episodes)].slice(0, topK)
    },
    list: async (call) => sessions.trace(await listEpisodes(call)),
    clear: isHosted ? (call) => http(post('delete', owner), call) : undefined,
  }
}

/**
 * An episode belongs to the users who spoke in it, and a search reads one user. So all people share
 * one id and keep their names; only a nameless assistant is an assistant.
 */
function senderOf({ role, speaker }: Turn, scope: Scope) {
  if (role === 'assistant' && !speaker) return { role, sender_id: role }
  return { role: 'user', sender_id: scope.id, sender_name: speaker ?? role }
}
