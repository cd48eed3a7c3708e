import { z } from 'zod'
import { batches } from '../src/adapter/batch.ts'
import { defineAdapter } from '../src/adapter/define.ts'
import { createHttp, type Http } from '../src/adapter/http.ts'
import { transcript } from '../src/adapter/render.ts'
import { optionOrEnv, requireEnv } from '../src/adapter/require.ts'
import type { Call, Memory, Scope, Session, Store } from '../src/adapter/types.ts'
import { CallError } from '../src/support/errors.ts'
import { type AssignedId, assignedId } from './shared/assigned-id.ts'
import { deleteAt } from './shared/delete.ts'
import { type Origin, type Origins, originIn, trackOrigins } from './shared/origins.ts'
import { allPages } from './shared/pages.ts'
import { metadataOf, originOf, sessionFields } from './shared/session-metadata.ts'
import { spokenParts } from './shared/turns.ts'

// A passage holds 8,192 tokens, and in some scripts a character is a token.
const MAX_PASSAGE_CHARACTERS = 8000
const PASSAGES_PER_REQUEST = 100
const PAGE_SIZE = 100
const NORMAL_STOPS = ['end_turn', 'tool_rule', 'no_tool_call']

const lettaOptions = z
  .strictObject({
    apiKey: z.string().optional(),
    baseUrl: z.url().optional(),
    mode: z.enum(['archival', 'agent']).default('archival'),
    model: z.string().optional(),
    embedding: z.string().optional(),
    instructions: z.string().optional(),
  })
  .refine(({ mode, model }) => mode === 'archival' || model, {
    path: ['model'],
    message: 'mode "agent" needs a model handle, such as "openai/gpt-6-luna"',
  })

type LettaOptions = z.output<typeof lettaOptions>

const created = z.object({ id: z.string() })
const passage = z
  .object({
    id: z.string(),
    text: z.string(),
    metadata: sessionFields.extend({ turn_id: z.string().optional() }).nullish(),
  })
  .transform(
    ({ id, text, metadata }): Memory => ({
      id,
      text,
      ...originOf(metadata),
      turnIds: metadata?.turn_id ? [metadata.turn_id] : undefined,
    }),
  )
const hits = z.array(
  z
    .object({ passage, score: z.number() })
    .transform((hit) => ({ ...hit.passage, score: hit.score })),
)
const block = z.object({ value: z.string() })
const response = z.object({ stop_reason: z.object({ stop_reason: z.string() }) })

export default defineAdapter({
  name: 'letta',
  about: {
    summary: 'Letta API: archival passages, or an agent that decides what to keep',
    kind: 'hosted',
    env: {
      LETTA_API_KEY: 'API key',
      LETTA_BASE_URL: 'Another address (https://api.letta.com)',
    },
    methods: ['clear'],
    verified: {
      against: 'contract',
      detail: 'A test double, and the official SDK (letta-client 1.12.1); not the live service.',
    },
    experimental:
      'The limits on top-k and passage size, and the agent’s tool names, come from the retired server.',
  },
  traits: {
    maxTopK: 100,
    dates: 'native',
    readiness: 'immediate',
    persistent: true,
    paidIngest: true,
  },
  options: lettaOptions,
  create(options) {
    const apiKey = requireEnv('letta', options.apiKey, 'LETTA_API_KEY')
    const http = createHttp({
      service: 'Letta',
      baseUrl: optionOrEnv(options.baseUrl, 'LETTA_BASE_URL') ?? 'https://api.letta.com',
      headers: { authorization: `Bearer ${apiKey}` },
      keyCure: 'Check LETTA_API_KEY.',
    })
    if (options.mode === 'archival') {
      const version = 'API v1, archival passages without extraction'
      return {
        version,
        open: (scope) =>
          openArchive(http, archiveOf(http, scope, options), trackOrigins(scope.state)),
      }
    }
    return {
      version: `API v1, agent on ${options.model}`,
      traits: { dates: 'text' },
      open: (scope) => openAgent(http, scope, options),
    }
  },
})

async function post(http: Http, path: string, body: object, call: Call): Promise<string> {
  return (await http({ method: 'POST', path, body, reply: created }, call)).id
}

function archiveOf(http: Http, { id, state }: Scope, { embedding }: LettaOptions): AssignedId {
  return assignedId(state, 'archive', (call) =>
    post(http, '/v1/archives/', { name: id, embedding }, call),
  )
}

/** Hits from Letta's vector index have no metadata, so each passage's origin is kept here. */
function openArchive(http: Http, archive: AssignedId, origins: Origins) {
  return {
    async add(session, call) {
      const path = `/v1/archives/${await archive.ensure(call)}/passages/batch`
      const parts = spokenParts(session.turns, MAX_PASSAGE_CHARACTERS)
      for (const turns of batches(parts, PASSAGES_PER_REQUEST)) {
        const passages = turns.map((turn) => ({
          text: turn.text,
          created_at: session.time,
          metadata: { ...metadataOf(session), turn_id: turn.id },
        }))
        const reply = z.array(created).length(turns.length, 'expected one passage for each turn')
        const stored = await http({ method: 'POST', path, body: { passages }, reply }, call)
        const originAt = (index: number): Origin => ({
          ...originIn(session),
          turnIds: [String(turns[index]?.id)],
        })
        origins.note(stored.map(({ id }, index) => [id, originAt(index)]))
      }
    },
    async search({ text, topK }, call) {
      // Without an id, Letta would search the whole organisation.
      if (!archive.get()) return []
      const body = { query: text, archive_id: archive.get(), limit: topK }
      const path = '/v1/passages/search'
      return origins.trace(
        await http({ method: 'POST', path, body, reply: hits, idempotent: true }, call),
      )
    },
    clear: (call) => archive.release((id) => deleteAt(http, `/v1/archives/${id}`, call)),
  } satisfies Store
}

/** The block and the archive are made apart from the agent, so that `clear` knows their ids. */
function openAgent(http: Http, scope: Scope, options: LettaOptions): Store {
  const archive = archiveOf(http, scope, options)
  const origins = trackOrigins(scope.state)
  const passages = openArchive(http, archive, origins)
  const coreBlock = assignedId(scope.state, 'block', (call) =>
    post(http, '/v1/blocks/', { label: 'human', value: '' }, call),
  )
  const agent = assignedId(scope.state, 'agent', async (call) => {
    const body = {
      name: scope.id,
      model: options.model,
      embedding: options.embedding,
      system: options.instructions,
      block_ids: [await coreBlock.ensure(call)],
      tools: ['archival_memory_insert', 'archival_memory_search'],
    }
    return post(http, '/v1/agents/', body, call)
  })

  async function agentPath(call: Call): Promise<string> {
    const isNew = !agent.get()
    const path = `/v1/agents/${await agent.ensure(call)}`
    if (isNew) {
      const attach = `${path}/archives/attach/${await archive.ensure(call)}`
      await http({ method: 'PATCH', path: attach }, call)
    }
    return path
  }

  async function coreMemory(call: Call): Promise<Memory[]> {
    const id = coreBlock.get()
    if (!id) return []
    const { value } = await http({ method: 'GET', path: `/v1/blocks/${id}`, reply: block }, call)
    return value.trim() ? [{ id, text: value }] : []
  }

  function listArchived(start: string | undefined, call: Call): Promise<Memory[]> {
    const path = `/v1/agents/${agent.get()}/archival-memory`
    return allPages<Memory, string>(async (after = start) => {
      const query = { limit: PAGE_SIZE, ascending: true, after }
      const items = await http({ method: 'GET', path, query, reply: z.array(passage) }, call)
      return { items, next: items.at(-1)?.id }
    })
  }

  /** What the agent has archived since the session before came from this one. */
  async function noteArchived(session: Session, call: Call): Promise<void> {
    const added = await listArchived(
      scope.state.get<string | null>('lastPassage') ?? undefined,
      call,
    )
    origins.note(added.map(({ id }) => [String(id), originIn(session)]))
    if (added.length > 0) scope.state.set('lastPassage', added.at(-1)?.id)
  }

  return {
    async add(session, call) {
      if (session.turns.length === 0) return
      const path = `${await agentPath(call)}/messages`
      const body = { messages: [{ role: 'user', content: transcript(session) }] }
      const reply = await http({ method: 'POST', path, body, reply: response }, call)
      const reason = reply.stop_reason.stop_reason
      if (NORMAL_STOPS.includes(reason)) return noteArchived(session, call)
      const kind = reason === 'insufficient_credits' ? 'fatal' : 'permanent'
      throw new CallError(kind, `The Letta agent stopped before it had read a session: ${reason}`)
    },
    async search(query, call) {
      const found = await Promise.all([coreMemory(call), passages.search(query, call)])
      return found.flat().slice(0, query.topK)
    },
    async list(call) {
      if (!agent.get()) return []
      const archived = origins.trace(await listArchived(undefined, call))
      return [...(await coreMemory(call)), ...archived]
    },
    async clear(call) {
      await agent.release((id) => deleteAt(http, `/v1/agents/${id}`, call))
      await coreBlock.release((id) => deleteAt(http, `/v1/blocks/${id}`, call))
      await passages.clear(call)
      scope.state.set('lastPassage', null)
    },
  }
}
