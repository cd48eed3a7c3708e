import { randomUUID } from 'node:crypto'
import { z } from 'zod'
import type { Call, Http, HttpOptions, JobStatus, Memory, Query, Scope, Store } from '../src/kit.ts'
import {
  CallError,
  createHttp,
  defineAdapter,
  isCallError,
  optionOrEnv,
  trackJobs,
  UserError,
  withDate,
  withSpeaker,
} from '../src/kit.ts'
import { assignedId, deleteAt, serverVersion } from './shared/server.ts'

// A token lasts an hour by default.
const TOKEN_REUSE_MS = 600_000

const cogneeOptions = z.strictObject({
  apiKey: z.string().optional(),
  baseUrl: z.url().optional(),
  username: z.string().optional(),
  password: z.string().optional(),
  searchType: z
    .enum(['HYBRID_COMPLETION', 'GRAPH_COMPLETION', 'RAG_COMPLETION', 'CHUNKS', 'SUMMARIES'])
    .default('HYBRID_COMPLETION'),
  instructions: z.string().optional(),
  chunkSize: z.int().positive().optional(),
})
type Options = z.output<typeof cogneeOptions>

const token = z.object({ access_token: z.string() })
const dataset = z.object({ id: z.string() })
const statuses = z.record(z.string(), z.string())
const passage = z.union([
  z.string().transform((text): Memory => ({ text })),
  z.object({ id: z.string().optional(), text: z.string() }),
])
const passages = z
  .union([passage, z.array(passage)])
  .nullish()
  .transform((value): Memory[] => [value ?? []].flat().filter(({ text }) => text.trim()))
/** One element per data set. */
const results = z.array(
  z.object({
    dataset_id: z.string().nullish(),
    context_result: passages,
    text_result: passages,
    error: z.string().nullish(),
  }),
)

export default defineAdapter({
  name: 'cognee',
  about: {
    summary: 'Cognee: a self-hosted server, or Cognee Cloud by its URL and key',
    kind: 'self-hosted',
    env: {
      COGNEE_BASE_URL: 'The server’s address (http://localhost:8000); or COGNEE_SERVICE_URL',
      COGNEE_API_KEY: 'API key; or else log in with the next two',
      COGNEE_USERNAME: 'The account’s email address (default_user@example.com)',
      COGNEE_PASSWORD: 'Its password',
    },
    methods: ['clear', 'answer'],
    verified: { against: 'real', detail: 'cognee 1.6.5 with a scripted model; not Cognee Cloud.' },
  },
  traits: { dates: 'text', readiness: 'signal', persistent: true, paidIngest: true },
  options: cogneeOptions,
  async create(options) {
    const address = optionOrEnv(options.baseUrl, 'COGNEE_BASE_URL', 'COGNEE_SERVICE_URL')
    const server = {
      service: 'Cognee',
      baseUrl: address ?? 'http://localhost:8000',
      keyCure: 'Check COGNEE_API_KEY, or COGNEE_USERNAME and COGNEE_PASSWORD.',
      serverCure:
        'Run `pip install cognee` and `uvicorn cognee.api.client:app`, or set COGNEE_BASE_URL.',
    }
    const anonymous = createHttp(server)
    const http = createHttp({ ...server, headers: credentials(anonymous, options) })
    return {
      version: await serverVersion(anonymous, '/health'),
      open: (scope) => openStore(http, scope, options),
    }
  },
})

function credentials(http: Http, options: Options): HttpOptions['headers'] {
  const apiKey = optionOrEnv(options.apiKey, 'COGNEE_API_KEY')
  if (apiKey) return { 'x-api-key': apiKey }
  const password = optionOrEnv(options.password, 'COGNEE_PASSWORD')
  if (!password) {
    throw new UserError(
      'The cognee adapter needs COGNEE_API_KEY, or COGNEE_PASSWORD to log in. ' +
        'Set one in the environment or in .env.',
    )
  }
  const username = optionOrEnv(options.username, 'COGNEE_USERNAME') ?? 'default_user@example.com'
  const body = new URLSearchParams({ username, password })
  let login = { token: '', untilMs: 0 }
  return async (call) => {
    if (Date.now() >= login.untilMs) {
      const path = '/api/v1/auth/login'
      const reply = await http({ method: 'POST', path, body, reply: token }, call).catch(
        (error) => {
          if (!isCallError(error) || error.status !== 400) throw error
          throw new UserError(
            'Cognee refused the login. Check COGNEE_USERNAME and COGNEE_PASSWORD.',
          )
        },
      )
      login = { token: reply.access_token, untilMs: Date.now() + TOKEN_REUSE_MS }
    }
    return { authorization: `Bearer ${login.token}` }
  }
}

function openStore(http: Http, scope: Scope, options: Options): Store {
  const { searchType } = options
  const isCompletion = searchType.endsWith('_COMPLETION')
  const datasetId = assignedId(scope.state, 'datasetId', async (call) => {
    const body = { name: scope.id }
    const path = '/api/v1/datasets'
    return (await http({ method: 'POST', path, body, reply: dataset, idempotent: true }, call)).id
  })

  const builds = trackJobs(scope.state, async (id, call): Promise<JobStatus> => {
    const path = '/api/v1/datasets/status'
    const reply = await http({ method: 'GET', path, query: { dataset: id }, reply: statuses }, call)
    if (reply[id] === 'DATASET_PROCESSING_ERRORED') return { failed: 'see the Cognee server’s log' }
    return reply[id] === 'DATASET_PROCESSING_COMPLETED' ? 'done' : 'pending'
  })

  async function ask({ text, topK }: Query, onlyContext: boolean, call: Call) {
    const id = datasetId.get()
    // With no data set named, the server would search all of them.
    if (!id) return { context_result: [], text_result: [] }
    const body = {
      query: text,
      datasetIds: [id],
      searchType,
      topK,
      onlyContext,
      // Else the context comes inside Cognee's own prompt.
      verbose: true,
      // In a shared session, earlier questions would shape this one.
      sessionId: randomUUID(),
    }
    const path = '/api/v1/search'
    const [result] = await http(
      { method: 'POST', path, body, reply: results, idempotent: true },
      call,
    )
    if (result?.error) throw new CallError('transient', `Cognee’s search failed: ${result.error}`)
    if (result?.dataset_id === id) return result
    throw new UserError(
      'This Cognee server mixes all data sets. Start it with ENABLE_BACKEND_ACCESS_CONTROL=true.',
    )
  }

  return {
    async add(session, call) {
      if (session.turns.length === 0) return
      // Each line is dated: a long session is cut into chunks, and Cognee counts "last week" from
      // the latest date in the text.
      const lines = session.turns.map((turn) => withDate(withSpeaker(turn), session))
      const body = new FormData()
      body.set('datasetId', await datasetId.ensure(call))
      body.set('data', new Blob([lines.join('\n')], { type: 'text/plain' }), `${session.id}.txt`)
      await http({ method: 'POST', path: '/api/v1/add', body }, call)
    },
    async flush(call) {
      const id = datasetId.get()
      if (!id) return
      const body = {
        datasetIds: [id],
        runInBackground: true,
        customPrompt: options.instructions,
        chunkSize: options.chunkSize,
      }
      await http({ method: 'POST', path: '/api/v1/cognify', body }, call)
      builds.track(id)
    },
    ready: builds.ready,
    async search(query, call) {
      const result = await ask(query, isCompletion, call)
      return isCompletion ? result.context_result : result.text_result
    },
    async answer(query, call) {
      if (!isCompletion) {
        throw new UserError(
          `Cognee gives no answer for ${searchType}. Use a _COMPLETION searchType.`,
        )
      }
      const result = await ask({ ...query, text: withDate(query.text, query) }, false, call)
      const text = result.text_result.map((part) => part.text).join('\n')
      return { text, memories: result.context_result }
    },
    clear: (call) => datasetId.release((id) => deleteAt(http, `/api/v1/datasets/${id}`, call)),
  }
}
