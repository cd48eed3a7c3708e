import { randomUUID } from 'node:crypto'
import { z } from 'zod'
import type { Call, Http, Memory, Scope, Store } from '../src/kit.ts'
import {
  batches,
  CallError,
  createHttp,
  defineAdapter,
  optionOrEnv,
  requireEnv,
  shorten,
  untilStable,
} from '../src/kit.ts'
import { sessionLog } from './shared/origins.ts'
import { deleteAt } from './shared/server.ts'
import { roleOf, spokenParts } from './shared/turns.ts'

const MAX_LISTED = 1000
const MAX_QUERY_CHARACTERS = 5000
// The extractor reads no further in a message.
const MAX_MESSAGE_CHARACTERS = 2500
// Every hit of the keyword search has this score, and none of them is cached.
const KEYWORD_SCORE = 0.55
const MAX_DELETED_PER_REQUEST = 500
// A timestamp is required. This one stands for "undated", and is never reported as a date.
const UNDATED = '1970-01-01T00:00:00.000Z'

const retaindbOptions = z.strictObject({
  apiKey: z.string().optional(),
  baseUrl: z.url().optional(),
  profile: z.enum(['fast', 'balanced', 'quality']).default('fast'),
  promotionMode: z.enum(['session_state_v1', 'user_specific_legacy']).optional(),
  settleMs: z.number().min(0).default(5000),
})

const stored = z.object({ id: z.string(), content: z.string(), session_id: z.string().nullish() })
const toMemory = ({ id, content, session_id }: z.output<typeof stored>): Memory => ({
  id,
  text: content,
  sessionId: session_id ?? undefined,
})
const temporal = z.object({ document_date: z.string().nullish() })
const hit = z
  .object({ memory: stored.extend({ temporal }), similarity: z.number() })
  .transform(({ memory, similarity }): Memory => {
    const time = memory.temporal.document_date ?? UNDATED
    return { ...toMemory(memory), score: similarity, time: time === UNDATED ? undefined : time }
  })
const found = z.object({ results: z.array(hit) })
const graph = z.object({ nodes: z.array(stored.transform(toMemory)) })
const ingested = z.object({ mode: z.literal('sync'), errors: z.array(z.unknown()).nullish() })

export default defineAdapter({
  name: 'retaindb',
  about: {
    summary: 'RetainDB: the server edition, self-hosted or hosted',
    kind: 'hosted',
    env: {
      RETAINDB_BASE_URL: 'The server’s address',
      RETAINDB_API_KEY: 'API key, if the server asks for one',
    },
    methods: ['list', 'clear'],
    verified: {
      against: 'contract',
      detail:
        'A test double, and a reading of the server’s routes (commit df74113), search (7438d0c) ' +
        'and extractor (8cfcd46); not a live server.',
    },
    experimental:
      'No schema or SDK could be run against it. A write may return before its embeddings exist.',
  },
  traits: {
    maxTopK: 50,
    dates: 'native',
    readiness: 'stable',
    persistent: true,
    paidIngest: true,
  },
  options: retaindbOptions,
  create(options) {
    const apiKey = optionOrEnv(options.apiKey, 'RETAINDB_API_KEY')
    const http = createHttp({
      service: 'RetainDB',
      baseUrl: requireEnv('retaindb', options.baseUrl, 'RETAINDB_BASE_URL'),
      headers: apiKey ? { authorization: `Bearer ${apiKey}` } : {},
      keyCure: 'Check RETAINDB_API_KEY, and that the server allows synchronous writes.',
    })
    const version = `server, ${options.profile} search`
    return { version, open: (scope) => openStore(http, scope, options) }
  },
})

function openStore(http: Http, scope: Scope, options: z.output<typeof retaindbOptions>): Store {
  const project = scope.id
  const owner = { project, user_id: scope.id }
  const sessions = sessionLog(scope.state)
  // Embeddings may follow a write, and no listing shows them.
  const settling = untilStable(async () => '', { stableMs: 0, settleMs: options.settleMs })
  let isCacheChecked = false

  /** The server reuses the hits of a similar question for 300 s, but only within one task. */
  async function find(fields: object, call: Call): Promise<Memory[]> {
    const body = { ...owner, ...fields, task_id: randomUUID() }
    const path = '/v1/memory/search'
    return (await http({ method: 'POST', path, body, reply: found, idempotent: true }, call))
      .results
  }

  /** Repeats a search among the memories of a new task. There are none, so a hit is a cached one. */
  async function refuseSharedCache(fields: object, call: Call): Promise<void> {
    isCacheChecked = (await find({ ...fields, scope_targets: ['TASK'] }, call)).length === 0
    if (isCacheChecked) return
    throw new CallError(
      'fatal',
      'This RetainDB server answers a question with the hits of any similar one from the last ' +
        '300 s, even another user’s. Run a version that keeps its search cache by user and task, ' +
        'as commit 7438d0c does.',
    )
  }

  /** The graph is the only listing that covers every kind of memory. It has no pages. */
  async function readGraph(filters: Record<string, string>, call: Call): Promise<Memory[]> {
    const query = { ...filters, project, limit: MAX_LISTED }
    const path = '/v1/memory/graph'
    return (await http({ method: 'GET', path, query, reply: graph }, call)).nodes
  }

  async function readAll(call: Call): Promise<{ memories: Memory[]; isWhole: boolean }> {
    const all = await readGraph({}, call)
    if (all.length < MAX_LISTED) return { memories: all, isWhole: true }
    const parts: Memory[][] = []
    for (const session_id of sessions.ids()) parts.push(await readGraph({ session_id }, call))
    return { memories: parts.flat(), isWhole: parts.every(({ length }) => length < MAX_LISTED) }
  }

  return {
    async add(session, call) {
      if (session.turns.length === 0) return
      sessions.note(session)
      const body = {
        ...owner,
        session_id: session.id,
        messages: spokenParts(session.turns, MAX_MESSAGE_CHARACTERS).map((turn) => ({
          role: roleOf(turn),
          content: turn.text,
          timestamp: session.time ?? UNDATED,
        })),
        write_mode: 'sync',
        promotion_mode: options.promotionMode,
      }
      const path = '/v1/memory/ingest/session'
      // The reply says `success` even when it lists errors.
      const { errors } = await http({ method: 'POST', path, body, reply: ingested }, call)
      settling.reset()
      if (!errors?.length) return
      throw new CallError('permanent', `RetainDB failed to ingest: ${JSON.stringify(errors[0])}`)
    },
    ready: settling.ready,
    async search({ text, topK, time }, call) {
      const fields = {
        query: shorten(text, MAX_QUERY_CHARACTERS),
        top_k: topK,
        // Words such as "recently" filter by this date, which would otherwise be today.
        question_date: time ?? sessions.lastTime() ?? UNDATED,
        profile: options.profile,
        // Else the raw text of queued writes would rank first.
        include_pending: false,
      }
      const hits = await find(fields, call)
      const wasCached = hits.some(({ score }) => score !== KEYWORD_SCORE)
      if (wasCached && !isCacheChecked) await refuseSharedCache(fields, call)
      return hits
    },
    async list(call) {
      const { memories, isWhole } = await readAll(call)
      if (isWhole) return sessions.date(memories)
      throw new CallError('permanent', `RetainDB lists at most ${MAX_LISTED} memories a session.`)
    },
    async clear(call) {
      // Marked first, in case the database keeps the memories of a deleted project.
      const ids = (await readAll(call)).memories.map(({ id }) => id)
      const path = '/v1/memory/bulk-delete'
      for (const memory_ids of batches(ids, MAX_DELETED_PER_REQUEST)) {
        await http({ method: 'POST', path, body: { memory_ids }, idempotent: true }, call)
      }
      await deleteAt(http, `/v1/projects/${project}`, call)
    },
  }
}
