import { z } from 'zod'
import type { Call, FailureKind, Memory, Scope, Session, Store } from '../src/kit.ts'
import {
  batches,
  CallError,
  createHttp,
  defineAdapter,
  optionOrEnv,
  requireEnv,
  shorten,
  untilStable,
  withSpeaker,
} from '../src/kit.ts'
import { contentOf, quietTimes } from './shared/readiness.ts'
import { roleOf } from './shared/turns.ts'

const DEFAULT_HOST = 'api-knowledgebase.mlp.cn-beijing.volces.com'
const ASSISTANT = 'memtrial'
const MAX_RESULTS = 5000
const MAX_QUERY_CHARACTERS = 4000

const KIND_OF_CODE: Record<number, FailureKind> = {
  1000001: 'fatal', // the key
  1000005: 'fatal', // no such collection
  1000023: 'transient', // the index is starting
  1000028: 'transient',
  1000029: 'rate-limit',
}

const schema = z.strictObject({
  apiKey: z.string().optional(),
  baseUrl: z.url().optional(),
  collection: z.string().optional(),
  project: z.string().optional(),
  eventTypes: z.array(z.string()).default(['event_v1']),
  profileTypes: z.array(z.string()).default(['profile_v1']),
  batchSize: z.int().positive().default(20),
  ...quietTimes(60_000),
})

const hit = z.object({
  id: z.string().optional(),
  score: z.number().nullish(),
  memory_type: z.string().optional(),
  time: z.number().nullish(),
  memory_info: z.record(z.string(), z.unknown()),
})
const envelope = z.object({
  code: z.number(),
  message: z.string().optional(),
  data: z.object({ result_list: z.array(hit).nullish() }).nullish(),
})

type Post = (path: string, body: object, call: Call) => Promise<z.output<typeof hit>[]>

export default defineAdapter({
  name: 'viking',
  about: {
    summary: 'Volcengine Viking Memory (not OpenViking)',
    kind: 'hosted',
    env: {
      VIKING_API_KEY: 'API key',
      VIKING_COLLECTION: 'A memory collection that you have created',
      VIKING_PROJECT: 'Its project, if not `default`',
      VIKING_HOST: 'Another region’s host',
    },
    methods: ['list', 'clear'],
    verified: {
      against: 'contract',
      detail:
        'Requests compared with vikingdb-python-sdk 0.1.35’s on a test double; ' +
        'not the live service.',
    },
    experimental: 'The search reply is known from documentation only, and write limits not at all.',
  },
  traits: {
    maxTopK: MAX_RESULTS,
    dates: 'native',
    readiness: 'stable',
    persistent: true,
    paidIngest: true,
  },
  options: schema,
  create(options) {
    const post = connect(options)
    return { open: (scope) => openStore(post, scope, options) }
  },
})

function connect(options: z.output<typeof schema>): Post {
  const host = optionOrEnv(options.baseUrl, 'VIKING_HOST') ?? DEFAULT_HOST
  const http = createHttp({
    service: 'Viking',
    baseUrl: host.includes('://') ? host : `https://${host}`,
    headers: { authorization: `Bearer ${requireEnv('viking', options.apiKey, 'VIKING_API_KEY')}` },
    keyCure: 'Check VIKING_API_KEY.',
  })
  const collection = {
    collection_name: requireEnv('viking', options.collection, 'VIKING_COLLECTION'),
    project_name: optionOrEnv(options.project, 'VIKING_PROJECT') ?? 'default',
  }
  return async (path, fields, call) => {
    const body = { ...collection, ...fields }
    const idempotent = path !== '/api/memory/session/add'
    const { code, message, data } = await http(
      { method: 'POST', path, body, reply: envelope, idempotent },
      call,
    ).catch((error: Error) => {
      // The code in the body says more than the status does.
      const kind = KIND_OF_CODE[Number(/"code":\s*(\d+)/.exec(error.message)?.[1])]
      throw kind ? new CallError(kind, error.message, { cause: error }) : error
    })
    if (code === 0) return data?.result_list ?? []
    throw new CallError(KIND_OF_CODE[code] ?? 'permanent', `Viking ${path}: ${message} (${code})`)
  }
}

function openStore(post: Post, { id, state }: Scope, options: z.output<typeof schema>): Store {
  const { eventTypes, profileTypes, batchSize } = options
  const owner = { user_id: id.replaceAll('-', '_'), assistant_id: ASSISTANT }
  const filter = { ...owner, memory_type: [...eventTypes, ...profileTypes] }

  async function find(query: string | undefined, limit: number, call: Call): Promise<Memory[]> {
    const hits = await post('/api/memory/search', { query, filter, limit }, call)
    // A profile's time is that of its last update, and an undated session's that of ingestion.
    const isDated = (type = ''): boolean => !profileTypes.includes(type) && !state.get('undated')
    return hits.map(({ id, score, memory_type, time, memory_info }) => ({
      id,
      text: textOf(memory_info),
      score: score ?? undefined,
      time: time && isDated(memory_type) ? new Date(time).toISOString() : undefined,
    }))
  }

  async function list(call: Call): Promise<Memory[]> {
    const memories = await find(undefined, MAX_RESULTS, call)
    if (memories.length < MAX_RESULTS) return memories
    throw new CallError('permanent', `Viking lists at most ${MAX_RESULTS} memories of a user.`)
  }

  const stability = untilStable(async (call) => contentOf(await list(call)), options)

  return {
    async add(session, call) {
      stability.reset()
      if (!session.time) state.set('undated', true)
      const metadata = {
        default_user_id: owner.user_id,
        default_user_name: userNameOf(session),
        default_assistant_id: ASSISTANT,
        default_assistant_name: 'assistant',
        time: session.time ? Date.parse(session.time) : Date.now(),
      }
      for (const turns of batches(session.turns, batchSize)) {
        // A session id that is used again overwrites what it held.
        const written = state.get<number>('batches') ?? 0
        state.set('batches', written + 1)
        const messages = turns.map((turn) => ({ role: roleOf(turn), content: withSpeaker(turn) }))
        const session_id = `${owner.user_id}_${written}`
        await post('/api/memory/session/add', { session_id, messages, metadata }, call)
      }
    },
    ready: stability.ready,
    search: ({ text, topK }, call) => find(shorten(text, MAX_QUERY_CHARACTERS), topK, call),
    list,
    async clear(call) {
      await post('/api/memory/event/batch_delete', { filter: owner }, call)
      await post('/api/memory/profile/batch_delete', { filter: owner }, call)
    },
  }
}

/** A profile is built for the user alone, so all named people are that user. */
function userNameOf({ turns }: Session): string {
  return [...new Set(turns.flatMap((turn) => turn.speaker ?? []))].join(' and ') || 'user'
}

/** The raw dialogue is left out: it would be context that top-k does not count. */
function textOf({ original_messages: _, ...info }: Record<string, unknown>): string {
  const text = info.summary || info.user_profile
  return typeof text === 'string' ? text : JSON.stringify(info)
}
