import { z } from 'zod'
import type { Call, Http, Memory, Scope, Session, Store, Turn } from '../src/kit.ts'
import {
  batches,
  CallError,
  createHttp,
  dayOf,
  defineAdapter,
  isCallError,
  optionOrEnv,
  requireEnv,
} from '../src/kit.ts'
import { sessionLog } from './shared/origins.ts'
import { allPages } from './shared/server.ts'
import { roleOf } from './shared/turns.ts'

const MEMORIES = '/v1alpha2/mem9s/memories'
const MAX_LIMIT = 200
const MAX_SENDS = 2
const MAX_DELETED_PER_REQUEST = 1000

const mem9Options = z.strictObject({
  apiKey: z.string().optional(),
  baseUrl: z.url().optional(),
  search: z.enum(['insights', 'mixed']).default('insights'),
  // The server keeps at most 50 facts from one request.
  turnsPerRequest: z.int().min(1).default(20),
})

const memory = z
  .object({
    id: z.string(),
    content: z.string(),
    score: z.number().nullish(),
    session_id: z.string().optional(),
  })
  .transform(({ id, content, score, session_id }): Memory => {
    return { id, text: content, score: score ?? undefined, sessionId: session_id }
  })
const listing = z.object({ memories: z.array(memory), total: z.number() })
// A server that ignored `sync` would answer "accepted", and give no way to wait.
const written = z.object({ status: z.literal('ok') })

export default defineAdapter({
  name: 'mem9',
  about: {
    summary: 'mem9: the hosted service, or a self-hosted server by its URL',
    kind: 'hosted',
    env: {
      MEM9_API_KEY: 'API key, which stands for one tenant',
      MEM9_API_URL: 'Another address (https://api.mem9.ai)',
    },
    methods: ['list', 'clear'],
    verified: {
      against: 'real',
      detail:
        'Its server (commit 1516bd8) on PostgreSQL, with a scripted model; not on TiDB, and not ' +
        'the hosted service.',
    },
  },
  traits: {
    maxTopK: MAX_LIMIT,
    dates: 'text',
    readiness: 'immediate',
    persistent: true,
    paidIngest: true,
  },
  options: mem9Options,
  create(options) {
    const http = createHttp({
      service: 'mem9',
      baseUrl: optionOrEnv(options.baseUrl, 'MEM9_API_URL') ?? 'https://api.mem9.ai',
      headers: { 'x-api-key': requireEnv('mem9', options.apiKey, 'MEM9_API_KEY') },
      keyCure: 'Check MEM9_API_KEY.',
    })
    const checked: Http = (request, call) => http(request, call).catch(stopOnBadKey)
    return {
      version: `API v1alpha2, ${options.search}`,
      open: (scope) => openStore(checked, scope, options),
    }
  },
})

/** mem9 answers a bad key with 400, which would otherwise fail one case after another. */
function stopOnBadKey(error: unknown): never {
  if (!isCallError(error) || error.status !== 400 || !/API key/.test(error.message)) throw error
  throw new CallError('fatal', `${error.message} Check MEM9_API_KEY.`, { cause: error })
}

function openStore(http: Http, scope: Scope, options: z.output<typeof mem9Options>): Store {
  const agent_id = scope.id
  const sessions = sessionLog(scope.state)
  // The server drops a turn that it already has under the same session id, whatever the agent.
  const prefix = `${scope.id}-`

  async function read(filters: Record<string, string | number | undefined>, call: Call) {
    const query = { ...filters, agent_id }
    const page = await http({ method: 'GET', path: MEMORIES, query, reply: listing }, call)
    const named = page.memories.map((one) => ({
      ...one,
      sessionId: one.sessionId?.slice(prefix.length),
    }))
    return { items: sessions.date(named), total: page.total }
  }

  function list(call: Call): Promise<Memory[]> {
    return allPages(async (offset = 0) => {
      const { items, total } = await read({ limit: MAX_LIMIT, offset }, call)
      return { items, next: offset + MAX_LIMIT < total ? offset + MAX_LIMIT : undefined }
    })
  }

  return {
    async add(session, call) {
      sessions.note(session)
      const all = session.turns.map((turn, seq) => ({
        // The server extracts facts from the user's messages alone.
        role: roleOf(turn),
        content: labelled(turn, session),
        seq,
      }))
      const session_id = prefix + session.id
      const countFacts = async (): Promise<number> =>
        (await read({ session_id, memory_type: 'insight', limit: 1 }, call)).total
      let facts = 0
      for (const messages of batches(all, options.turnsPerRequest)) {
        const body = { agent_id, session_id, messages, mode: 'smart', sync: true }
        const before = facts
        // The server answers "ok" when the model call that merges new facts fails, and drops them.
        for (let sent = 0; sent < MAX_SENDS && facts === before; sent++) {
          await http({ method: 'POST', path: MEMORIES, body, reply: written }, call)
          facts = await countFacts()
        }
      }
    },
    async search({ text, topK }, call) {
      const memory_type = options.search === 'insights' ? 'insight' : undefined
      return (await read({ q: text, limit: topK, memory_type }, call)).items
    },
    list,
    async clear(call) {
      const all = (await list(call)).map(({ id }) => id)
      const path = `${MEMORIES}/batch-delete`
      for (const ids of batches(all, MAX_DELETED_PER_REQUEST)) {
        await http({ method: 'POST', path, body: { ids }, idempotent: true }, call)
      }
    },
  }
}

/** The form that the server's date parser reads. It does not know ISO dates. */
function labelled(turn: Turn, session: Session): string {
  const day = dayOf(session)
  const date = day ? `[date:${day}] ` : ''
  return `${date}[speaker:${turn.speaker ?? turn.role}] ${turn.text}`
}
