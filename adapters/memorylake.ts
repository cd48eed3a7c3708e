import { z } from 'zod'
import type { Call, Http, Memory, Scope, Store, Turn } from '../src/kit.ts'
import { createHttp, defineAdapter, optionOrEnv, requireEnv, trackJobs } from '../src/kit.ts'
import { originIn, trackOrigins } from './shared/origins.ts'
import { allPages, assignedId, deleteAt } from './shared/server.ts'

const DEFAULT_URL = 'https://app.memorylake.ai/openapi/memorylake'
const PAGE_SIZE = 200
const CHANGES_PER_PAGE = 100

const memorylakeOptions = z.strictObject({
  apiKey: z.string().optional(),
  baseUrl: z.url().optional(),
  workspace: z.string().optional(),
})

const envelope = <Data>(data: z.ZodType<Data>): z.ZodType<Data> =>
  z
    .object({ success: z.literal(true, 'MemoryLake reports a failure'), data })
    .transform((reply) => reply.data)

const facts = z
  .array(z.object({ id: z.string(), fact: z.string() }))
  .nullish()
  .transform((all) => (all ?? []).map(({ id, fact }): Memory => ({ id, text: fact })))
const created = envelope(z.object({ id: z.string() }))
const bound = envelope(z.unknown())
const cooking = envelope(z.object({ cook_finished: z.boolean() }))
const found = envelope(z.object({ facts }))
const listing = envelope(z.object({ items: facts, continuation_token: z.string().nullish() }))
const changes = envelope(
  z.object({
    items: z.array(z.object({ fact_id: z.string().nullish() })).nullish(),
    continuation_token: z.string().nullish(),
  }),
)

export default defineAdapter({
  name: 'memorylake',
  about: {
    summary: 'MemoryLake: facts drawn from conversations',
    kind: 'hosted',
    env: {
      MEMORYLAKE_API_KEY: 'API key',
      MEMORYLAKE_WORKSPACE: 'The id of the workspace in which projects are made',
      MEMORYLAKE_BASE_URL: `Another address (${DEFAULT_URL})`,
    },
    methods: ['list', 'clear'],
    verified: {
      against: 'contract',
      detail:
        'A test double, and a reading of the source and wire tests of the vendor’s CLI; not the ' +
        'live service.',
    },
    experimental: 'No schema or SDK could be run against it. Size limits are unknown.',
  },
  traits: {
    maxTopK: 1000,
    dates: 'native',
    readiness: 'signal',
    persistent: true,
    paidIngest: true,
  },
  options: memorylakeOptions,
  create(options) {
    const apiKey = requireEnv('memorylake', options.apiKey, 'MEMORYLAKE_API_KEY')
    const workspace = requireEnv('memorylake', options.workspace, 'MEMORYLAKE_WORKSPACE')
    const http = createHttp({
      service: 'MemoryLake',
      baseUrl: optionOrEnv(options.baseUrl, 'MEMORYLAKE_BASE_URL') ?? DEFAULT_URL,
      headers: { authorization: `Bearer ${apiKey}` },
      keyCure: 'Check MEMORYLAKE_API_KEY and MEMORYLAKE_WORKSPACE.',
    })
    const path = `/api/v3/workspaces/${encodeURIComponent(workspace)}`
    return { version: 'API v3', open: (scope) => openStore(http, scope, path) }
  },
})

const nameOf = (turn: Turn): string => turn.speaker ?? turn.role

function openStore(http: Http, { id, state }: Scope, workspace: string): Store {
  async function create(path: string, body: object, call: Call): Promise<string> {
    return (await http({ method: 'POST', path, body, reply: created }, call)).id
  }
  const project = assignedId(state, 'project', (call) =>
    create(`${workspace}/projects`, { name: id, custom_id: id }, call),
  )
  // Actors own facts across the whole account, so no two scopes share one.
  const actors = (): Map<string, string> => new Map(state.get<[string, string][]>('actors'))
  const origins = trackOrigins(state)
  const jobs = trackJobs(state, async (conversation, call) => {
    const path = `${workspace}/memories/conversations/${conversation}/cook-status`
    const { cook_finished } = await http({ method: 'GET', path, reply: cooking }, call)
    if (!cook_finished) return 'pending'
    await noteFacts(conversation, call)
    return 'done'
  })

  /** A fact has no date of its own, so it gets that of the last conversation that changed it. */
  async function noteFacts(conversation: string, call: Call): Promise<void> {
    const path = `${workspace}/memories/conversations/${conversation}/fact-actions`
    const everyOwner = [
      { owner_type: 'project', owner_id: project.get() },
      ...[...actors().values()].map((owner_id) => ({ owner_type: 'actor', owner_id })),
    ]
    for (const owner of everyOwner) {
      const factIds = await allPages<string, string>(async (continuation_token) => {
        const query = { ...owner, page_size: CHANGES_PER_PAGE, continuation_token }
        const page = await http({ method: 'GET', path, query, reply: changes }, call)
        const items = (page.items ?? []).flatMap(({ fact_id }) => fact_id ?? [])
        return { items, next: page.continuation_token }
      })
      origins.note(factIds.map((factId) => [factId, origins.of(conversation)]))
    }
  }

  async function addActor(name: string, call: Call): Promise<void> {
    const body = { custom_id: `${id}-${actors().size}`, display_name: name }
    const actor_id = await create('/api/v3/actors', body, call)
    state.set('actors', [...actors(), [name, actor_id]])
    const path = `${workspace}/actors`
    await http({ method: 'POST', path, body: { actor_id }, reply: bound }, call)
  }

  /** Without both lists, MemoryLake would look in every project, and at the key's own actor. */
  function owners(): { project_ids: string[]; actor_ids: string[] } | undefined {
    const projectId = project.get()
    return projectId ? { project_ids: [projectId], actor_ids: [...actors().values()] } : undefined
  }

  return {
    async add(session, call) {
      const turns = session.turns.filter(({ text }) => text.trim())
      const names = [...new Set(turns.map(nameOf))]
      if (names.length === 0) return
      for (const name of names.filter((one) => !actors().has(one))) await addActor(name, call)
      const actorIds = actors()
      const settings = {
        custom_id: `${id}-${session.id}`,
        kind: names.length > 2 ? 'GROUP' : 'DIRECT',
        rw_project_ids: [await project.ensure(call)],
        actor_ids: names.map((name) => actorIds.get(name)),
      }
      const conversation = await create(`${workspace}/memories/conversations`, settings, call)
      const path = `/api/v3/conversations/${conversation}/messages`
      let parent: string | null = null
      for (const turn of turns) {
        const body: object = {
          actor_id: actorIds.get(nameOf(turn)),
          // The same custom id gives the same message, so the request may be repeated.
          custom_id: turn.id,
          content: [{ block_type: 'TEXT', text: turn.text }],
          parent_message_id: parent,
          timestamp: session.localTime ?? session.time,
        }
        parent = (
          await http({ method: 'POST', path, body, reply: created, idempotent: true }, call)
        ).id
      }
      origins.note([[conversation, originIn(session)]])
      jobs.track(conversation)
    },
    ready: jobs.ready,
    async search({ text, topK }, call) {
      if (!owners()) return []
      const body = { ...owners(), query: text, memory_types: ['fact'], top_k: topK }
      const path = `${workspace}/memories/search`
      const reply = await http({ method: 'POST', path, body, reply: found, idempotent: true }, call)
      return origins.trace(reply.facts)
    },
    async list(call) {
      if (!owners()) return []
      return allPages<Memory, string>(async (continuation_token) => {
        const path = `${workspace}/memories/facts`
        const query = { ...owners(), page_size: PAGE_SIZE, continuation_token }
        const page = await http({ method: 'GET', path, query, reply: listing }, call)
        return { items: origins.trace(page.items), next: page.continuation_token }
      })
    },
    async clear(call) {
      await project.release((projectId) =>
        deleteAt(http, `${workspace}/projects/${projectId}`, call),
      )
      for (const actor of actors().values()) await deleteAt(http, `/api/v3/actors/${actor}`, call)
      state.set('actors', [])
    },
  }
}
