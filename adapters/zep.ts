import { randomUUID } from 'node:crypto'
import { z } from 'zod'
import type { Call, Http, JobStatus, Memory, Scope, Store } from '../src/kit.ts'
import {
  batches,
  CallError,
  createHttp,
  defineAdapter,
  optionOrEnv,
  requireEnv,
  trackJobs,
} from '../src/kit.ts'
import { interleave } from './shared/hits.ts'
import { presetOption, withPreset } from './shared/options.ts'
import { waitForJob } from './shared/readiness.ts'
import { allPages, assignedId, deleteAt } from './shared/server.ts'
import { spokenParts } from './shared/turns.ts'

const MAX_EPISODE_CHARACTERS = 10_000
const MAX_ITEMS_PER_REQUEST = 350
const PAGE_SIZE = 100
const UNFINISHED = ['draft', 'queued', 'pending', 'processing']

const zepOptions = z.strictObject({
  apiKey: z.string().optional(),
  baseUrl: z.url().optional(),
  search: z
    .array(z.enum(['edges', 'nodes', 'episodes']))
    .min(1)
    .default(['edges']),
  reranker: z.enum(['rrf', 'cross_encoder']).default('rrf'),
  settleMs: z.number().min(0).default(5000),
  preset: presetOption,
})

const created = z.object({ uuid: z.string() })
const appended = z.object({
  items: z.array(z.object({ episode_uuid: z.string().nullish() })).nullish(),
})
const job = z.object({
  status: z.string(),
  progress: z.object({ failed_items: z.number().nullish() }).nullish(),
  error: z.object({ message: z.string().nullish() }).nullish(),
})
const deletion = z.object({ task: created.nullish() })

const found = { uuid: z.string(), score: z.number().nullish() }
const text = z.string().nullish()
const edge = z
  .object({
    ...found,
    fact: z.string(),
    valid_at: text,
    invalid_at: text,
    episode_uuids: z.array(z.string()).nullish(),
  })
  .transform((item) => ({ ...item, text: item.fact }))
const node = z
  .object({ ...found, name: z.string(), summary: text })
  .transform((item) => ({ ...item, text: [item.name, item.summary].filter(Boolean).join(': ') }))
const episode = z
  .object({ ...found, content: z.string() })
  .transform((item) => ({ ...item, text: item.content, episode_uuids: [item.uuid] }))

type Item = Partial<z.output<typeof edge>> & { uuid: string; text: string }
const pageOf = (item: z.ZodType<Item>) =>
  z.object({ items: z.array(item).nullish(), next_cursor: text })
const PAGES = { edges: pageOf(edge), nodes: pageOf(node), episodes: pageOf(episode) }

/** By episode, since a fact names only the episodes that it came from. */
type Origins = Record<string, { turnId: string; time?: string }>

export default defineAdapter({
  name: 'zep',
  about: {
    summary: 'Zep Cloud: a temporal knowledge graph',
    kind: 'hosted',
    env: {
      ZEP_API_KEY: 'Project API key',
      ZEP_BASE_URL: 'Another address (https://api.getzep.com/api/v4)',
    },
    methods: ['list', 'clear'],
    verified: {
      against: 'contract',
      detail: 'A test double, and the official SDK (zep-cloud 4.0.1); not the live service.',
    },
  },
  traits: {
    maxTopK: 50,
    dates: 'native',
    readiness: 'signal',
    persistent: true,
    paidIngest: true,
  },
  options: withPreset(zepOptions, { search: ['edges', 'nodes'], reranker: 'cross_encoder' }),
  create(options) {
    const http = createHttp({
      service: 'Zep',
      baseUrl: optionOrEnv(options.baseUrl, 'ZEP_BASE_URL') ?? 'https://api.getzep.com/api/v4',
      headers: { authorization: `Api-Key ${requireEnv('zep', options.apiKey, 'ZEP_API_KEY')}` },
      keyCure: 'Check ZEP_API_KEY.',
    })
    // Zep does the work of one key once, so every request is safe to repeat.
    const withKey: Http = (request, call) => {
      const headers = request.method === 'GET' ? undefined : { 'idempotency-key': randomUUID() }
      return http({ ...request, headers, idempotent: true }, call)
    }
    return { version: 'API v4', open: (scope) => openStore(withKey, scope, options) }
  },
})

function openStore(http: Http, { id, state }: Scope, options: z.output<typeof zepOptions>): Store {
  const creator = (path: string, body: object) => async (call: Call) =>
    (await http({ method: 'POST', path, body, reply: created }, call)).uuid
  const graph = assignedId(state, 'graph', creator('/graphs', { name: id }))
  // One batch for a whole step keeps its sessions in order.
  const draft = assignedId(state, 'draftBatch', creator('/batches', {}))
  const origins = (): Origins => state.get('episodes') ?? {}
  const statusIn = (folder: string) => async (uuid: string, call: Call) =>
    statusOf(await http({ method: 'GET', path: `/${folder}/${uuid}`, reply: job }, call))
  const jobs = trackJobs(state, statusIn('batches'))
  let doneAtMs: number | undefined

  return {
    async add(session, call) {
      const graph_uuid = await graph.ensure(call)
      const parts = spokenParts(session.turns, MAX_EPISODE_CHARACTERS)
      for (const turns of batches(parts, MAX_ITEMS_PER_REQUEST)) {
        const items = turns.map((turn) => ({
          type: 'graph_episode',
          graph_uuid,
          data_type: 'message',
          data: turn.text,
          reference_time: session.localTime ?? session.time,
        }))
        const path = `/batches/${await draft.ensure(call)}/items`
        const reply = await http({ method: 'POST', path, body: { items }, reply: appended }, call)
        if (reply.items?.length !== turns.length) {
          throw new CallError(
            'permanent',
            `Zep rejected turns for graph ${graph_uuid}. Is it gone?`,
          )
        }
        const added = reply.items.flatMap(({ episode_uuid }, index) =>
          episode_uuid ? [[episode_uuid, { turnId: turns[index]?.id, time: session.time }]] : [],
        )
        state.set('episodes', { ...origins(), ...Object.fromEntries(added) })
      }
    },
    flush: (call) =>
      draft.release(async (uuid) => {
        await http({ method: 'POST', path: `/batches/${uuid}/process` }, call)
        jobs.track(uuid)
        doneAtMs = undefined
      }),
    async ready(call) {
      if (!(await jobs.ready(call))) return false
      // The search index trails a finished batch by a few seconds.
      doneAtMs ??= performance.now()
      return performance.now() - doneAtMs >= options.settleMs
    },
    async search({ text, topK }, call) {
      if (!graph.get()) return []
      const query = { page_size: topK }
      const body = { query: text, reranker: options.reranker }
      const searches = options.search.map(async (kind) => {
        const path = `/graphs/${graph.get()}/search/${kind}`
        const { items } = await http(
          { method: 'POST', path, query, body, reply: PAGES[kind] },
          call,
        )
        return items ?? []
      })
      return toMemories(interleave(await Promise.all(searches), topK), origins())
    },
    async list(call) {
      if (!graph.get()) return []
      const path = `/graphs/${graph.get()}/edges/list`
      const edges = await allPages<Item, string>(async (cursor) => {
        const query = { page_size: PAGE_SIZE, cursor }
        const page = await http({ method: 'POST', path, query, body: {}, reply: PAGES.edges }, call)
        return { items: page.items ?? [], next: page.next_cursor }
      })
      return toMemories(edges, origins())
    },
    async clear(call) {
      await draft.release((uuid) => deleteAt(http, `/batches/${uuid}`, call))
      await graph.release(async (uuid) => {
        const { task } = await http(
          { method: 'DELETE', path: `/graphs/${uuid}`, reply: deletion, onStatus: { 404: {} } },
          call,
        )
        if (task) await waitForJob(task.uuid, statusIn('tasks'), call)
      })
    },
  }
}

function statusOf({ status, progress, error }: z.output<typeof job>): JobStatus {
  if (status === 'succeeded') return 'done'
  if (UNFINISHED.includes(status)) return 'pending'
  const count = progress?.failed_items ? `${progress.failed_items} items failed` : undefined
  return { failed: [status, count, error?.message].filter(Boolean).join(', ') }
}

function toMemories(items: Item[], origins: Origins): Memory[] {
  return items.map((item) => {
    const sources = (item.episode_uuids ?? []).flatMap((uuid) => origins[uuid] ?? [])
    return {
      id: item.uuid,
      text: item.text,
      score: item.score ?? undefined,
      time: item.valid_at ?? sources[0]?.time,
      validUntil: item.invalid_at ?? undefined,
      turnIds: sources.length > 0 ? [...new Set(sources.map(({ turnId }) => turnId))] : undefined,
    }
  })
}
