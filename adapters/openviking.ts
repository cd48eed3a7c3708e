import { z } from 'zod'
import type { Call, Http, JobStatus, Memory, Scope, Store } from '../src/kit.ts'
import {
  batches,
  createHttp,
  defineAdapter,
  optionOrEnv,
  UserError,
  withSpeaker,
} from '../src/kit.ts'
import { serverSessions } from './shared/origins.ts'
import { waitForJob } from './shared/readiness.ts'
import { allPages, deleteAt, serverVersion, trackContainer } from './shared/server.ts'
import { roleOf } from './shared/turns.ts'

const MAX_MESSAGES = 100
const PAGE_SIZE = 100
// Levels 0 and 1 are summaries of folders.
const FILE_LEVEL = 2
// The agent's own character, which the server writes from a template for every user.
const PERSONA = /\/memories\/(soul|identity)\.md$/

const openVikingOptions = z.strictObject({
  apiKey: z.string().optional(),
  baseUrl: z.url().optional(),
  account: z.string().optional(),
  threshold: z.number().min(0).max(1).default(0),
})

const health = z.object({ auth_mode: z.string() })
const committed = z.object({ result: z.object({ task_id: z.string().nullish() }) })
const task = z.object({ result: z.object({ status: z.string(), error: z.string().nullish() }) })
const content = z.object({ result: z.string() }).transform(({ result }) => result)
const hit = z.object({ uri: z.string(), score: z.number(), content: z.string().optional() })
const found = z.object({ result: z.object({ memories: z.array(hit) }) })
const listing = z.object({
  result: z.array(z.object({ uri: z.string(), isDir: z.boolean() })),
  has_more: z.boolean(),
})

export default defineAdapter({
  name: 'openviking',
  about: {
    summary: 'OpenViking: a self-hosted server in dev or trusted mode',
    kind: 'self-hosted',
    env: {
      OPENVIKING_URL: 'The server’s address (http://localhost:1933)',
      OPENVIKING_API_KEY: 'The root key of a server in trusted mode',
      OPENVIKING_ACCOUNT: 'The account that holds the run’s users (memtrial)',
    },
    methods: ['list', 'clear'],
    verified: { against: 'real', detail: 'openviking 0.5.2 with a scripted model.' },
  },
  traits: { dates: 'native', readiness: 'immediate', persistent: true, paidIngest: true },
  options: openVikingOptions,
  async create(options) {
    const apiKey = optionOrEnv(options.apiKey, 'OPENVIKING_API_KEY')
    const asUser = (user: string): Http =>
      createHttp({
        service: 'OpenViking',
        baseUrl: optionOrEnv(options.baseUrl, 'OPENVIKING_URL') ?? 'http://localhost:1933',
        headers: {
          ...(apiKey && { 'x-api-key': apiKey }),
          'x-openviking-account': optionOrEnv(options.account, 'OPENVIKING_ACCOUNT') ?? 'memtrial',
          'x-openviking-user': user,
        },
        keyCure: 'Check OPENVIKING_API_KEY.',
        serverCure: 'Run `pip install openviking` and `openviking-server`, or set OPENVIKING_URL.',
      })
    return {
      version: await serverVersion(asUser('default'), '/health'),
      open: (scope) => openStore(asUser(scope.id), scope, options.threshold),
    }
  },
})

function openStore(http: Http, scope: Scope, threshold: number): Store {
  const root = `viking://user/${scope.id}/memories`
  const sessions = serverSessions(scope)
  const user = trackContainer(scope.state, {
    // A user needs no creating, but the server must take it from the header.
    create: (call) => requireUserHeader(http, call),
    async remove(call) {
      for (const id of sessions.ids()) await deleteAt(http, `/api/v1/sessions/${id}`, call)
      const query = { uri: root, recursive: true }
      await http(
        { method: 'DELETE', path: '/api/v1/fs', query, onStatus: { 404: undefined } },
        call,
      )
    },
  })
  const read = (uri: string, call: Call): Promise<string> =>
    http({ method: 'GET', path: '/api/v1/content/read', query: { uri }, reply: content }, call)

  async function statusOf(id: string, call: Call): Promise<JobStatus> {
    const { result } = await http({ method: 'GET', path: `/api/v1/tasks/${id}`, reply: task }, call)
    if (result.status === 'completed') return 'done'
    const hasEnded = result.status === 'failed' || result.status === 'cancelled'
    return hasEnded ? { failed: result.error ?? result.status } : 'pending'
  }

  // The server's own recursive listing stops at the third level, above dated events.
  async function listFolder(folder: string, call: Call): Promise<Memory[]> {
    const entries = await allPages(async (offset = 0) => {
      const query = { uri: folder, output: 'original', limit: PAGE_SIZE, offset }
      const onStatus = user.ifAbsent({ result: [], has_more: false })
      const path = '/api/v1/fs/ls'
      const page = await http({ method: 'GET', path, query, reply: listing, onStatus }, call)
      return { items: page.result, next: page.has_more ? offset + PAGE_SIZE : undefined }
    })
    const memories: Memory[] = []
    for (const { uri, isDir } of entries) {
      if (isDir) memories.push(...(await listFolder(uri, call)))
      else if (!PERSONA.test(uri)) memories.push({ id: uri, text: await read(uri, call) })
    }
    return memories
  }

  return {
    async add(session, call) {
      await user.ensure(call)
      const { id } = sessions.enter(session)
      const path = `/api/v1/sessions/${id}`
      await http({ method: 'POST', path: '/api/v1/sessions', body: { session_id: id } }, call)
      const messages = session.turns.map((turn) => ({
        role: roleOf(turn) === 'assistant' ? 'assistant' : 'user',
        // `peer_id` would file a speaker's memories outside the user's folder.
        content: withSpeaker(turn),
        created_at: session.localTime ?? session.time,
      }))
      for (const batch of batches(messages, MAX_MESSAGES)) {
        const body = { messages: batch }
        await http({ method: 'POST', path: `${path}/messages/batch`, body }, call)
      }
      const body = { keep_recent_count: 0 }
      const { result } = await http(
        { method: 'POST', path: `${path}/commit`, body, reply: committed },
        call,
      )
      // Sessions are merged into shared files, so each must end before the next begins.
      if (result.task_id) await waitForJob(result.task_id, statusOf, call)
    },
    async search({ text, topK }, call) {
      const body = {
        query: text,
        target_uri: root,
        context_type: 'memory',
        level: [FILE_LEVEL],
        limit: topK,
        score_threshold: threshold,
        read_content: true,
      }
      const onStatus = user.ifAbsent({ result: { memories: [] } })
      const path = '/api/v1/search/find'
      const { result } = await http(
        { method: 'POST', path, body, reply: found, onStatus, idempotent: true },
        call,
      )
      // The server leaves out, in silence, a text that it could not read.
      const withText = async ({ uri, score, content }: z.output<typeof hit>): Promise<Memory> => ({
        id: uri,
        text: content ?? (await read(uri, call)),
        score,
      })
      return Promise.all(result.memories.map(withText))
    },
    list: (call) => listFolder(root, call),
    clear: user.remove,
  }
}

async function requireUserHeader(http: Http, call: Call): Promise<void> {
  const { auth_mode } = await http({ method: 'GET', path: '/health', reply: health }, call)
  if (auth_mode === 'dev' || auth_mode === 'trusted') return
  throw new UserError(
    `This OpenViking server is in ${auth_mode} mode, where a run would write into the memories of ` +
      'the key’s own user. Set server.auth_mode to "dev" or "trusted" in ov.conf.',
  )
}
