import { z } from 'zod'
import type { Call, Http, JobStatus, Memory, Scope, Session, Store } from '../src/kit.ts'
import { defineAdapter, withDate, withSpeaker } from '../src/kit.ts'
import { metadataOf, originOf } from './shared/origins.ts'
import { waitForJob } from './shared/readiness.ts'
import { allPages } from './shared/server.ts'
import { roleOf } from './shared/turns.ts'
import { connect, versionOf } from './vertex-memory-bank/engine.ts'

const MAX_RESULTS = 100

const options = z.strictObject({
  engine: z.string().optional(),
  accessToken: z.string().optional(),
  baseUrl: z.url().optional(),
  consolidate: z.boolean().default(true),
})

const operation = z.object({
  name: z.string(),
  done: z.boolean().default(false),
  error: z.object({ code: z.number().optional(), message: z.string().optional() }).optional(),
})

const stringValue = z.object({ stringValue: z.string() }).transform((value) => value.stringValue)
const fact = z
  .object({
    name: z.string(),
    fact: z.string(),
    metadata: z.object({ session_id: stringValue, session_time: stringValue }).partial().optional(),
  })
  .transform(
    ({ name, fact, metadata }): Memory => ({ id: name, text: fact, ...originOf(metadata) }),
  )

const retrieved = z.object({
  retrievedMemories: z
    .array(z.object({ memory: fact, distance: z.number().default(0) }))
    .default([]),
  nextPageToken: z.string().optional(),
})

export default defineAdapter({
  name: 'vertex-memory-bank',
  about: {
    summary: 'Google Vertex AI Agent Engine Memory Bank',
    kind: 'hosted',
    env: {
      GOOGLE_CLOUD_AGENT_ENGINE_ID: 'The engine: its id, or its whole resource name',
      GOOGLE_CLOUD_PROJECT: 'Its project, if only the id is given',
      GOOGLE_CLOUD_LOCATION: 'Its location, if only the id is given',
      GOOGLE_OAUTH_ACCESS_TOKEN: 'A ready token, in place of application default credentials',
    },
    methods: ['list', 'clear'],
    verified: {
      against: 'contract',
      detail:
        'Google’s discovery document (revision 20260309) and google-auth-library 10.9.1, ' +
        'with a test double; not the live service.',
    },
  },
  traits: {
    maxTopK: MAX_RESULTS,
    dates: 'text',
    readiness: 'signal',
    persistent: true,
    paidIngest: true,
  },
  options,
  async create({ consolidate, ...connection }) {
    const { http, engine } = await connect(connection)
    return {
      version: await versionOf(http, engine),
      open: (scope) => openStore(http, engine, scope, consolidate),
    }
  },
})

function openStore(http: Http, engine: string, { id }: Scope, consolidate: boolean): Store {
  const scope = { user_id: id }

  /** A failed operation comes as an HTTP 200. */
  function finish(started: z.output<typeof operation>, call: Call): Promise<void> {
    const statusOf = async (name: string): Promise<JobStatus> => {
      const { done, error } = started.done
        ? started
        : await http({ method: 'GET', path: `/${name}`, reply: operation }, call)
      if (error) return { failed: error.message ?? `code ${error.code}` }
      return done ? 'done' : 'pending'
    }
    return waitForJob(started.name, statusOf, call)
  }

  function retrieve(params: object, call: Call): Promise<z.output<typeof retrieved>> {
    const path = `/${engine}/memories:retrieve`
    const body = { scope, ...params }
    return http({ method: 'POST', path, body, reply: retrieved, idempotent: true }, call)
  }

  const list = (call: Call): Promise<Memory[]> =>
    allPages<Memory, string>(async (pageToken) => {
      const simpleRetrievalParams = { pageSize: MAX_RESULTS, pageToken }
      const page = await retrieve({ simpleRetrievalParams }, call)
      const items = page.retrievedMemories.map(({ memory }) => memory)
      return { items, next: page.nextPageToken }
    })

  return {
    // New facts are merged with the scope's old ones, so each session waits for its operation.
    async add(session, call) {
      if (session.turns.length === 0) return
      const events = session.turns.map((turn) => ({
        content: {
          role: roleOf(turn) === 'assistant' ? 'model' : 'user',
          parts: [{ text: withDate(withSpeaker(turn), session) }],
        },
      }))
      const path = `/${engine}/memories:generate`
      const body = {
        scope,
        directContentsSource: { events },
        disableConsolidation: !consolidate,
        // Extraction rewords a fact, and may drop the date in its text.
        metadata: typedMetadataOf(session),
      }
      await finish(await http({ method: 'POST', path, body, reply: operation }, call), call)
    },
    async search({ text, topK }, call) {
      const page = await retrieve({ similaritySearchParams: { searchQuery: text, topK } }, call)
      return page.retrievedMemories
        .map(({ memory, distance }) => ({ ...memory, score: 1 / (1 + distance) }))
        .sort((a, b) => b.score - a.score)
    },
    list,
    async clear(call) {
      const deletions = []
      for (const { id: name } of await list(call)) {
        const onStatus = { 404: { name: `${name}`, done: true } }
        const path = `/${name}`
        deletions.push(await http({ method: 'DELETE', path, reply: operation, onStatus }, call))
      }
      for (const deletion of deletions) await finish(deletion, call)
    },
  }
}

function typedMetadataOf(session: Session): Record<string, { stringValue: string }> {
  const entries = Object.entries(metadataOf(session)).filter(([, value]) => value)
  return Object.fromEntries(entries.map(([key, stringValue]) => [key, { stringValue }]))
}
