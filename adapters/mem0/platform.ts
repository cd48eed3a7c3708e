import { z } from 'zod'
import type { Adapter, Call, Http, JobStatus, Scope, Store } from '../../src/kit.ts'
import {
  CallError,
  createHttp,
  optionOrEnv,
  requireEnv,
  trackJobs,
  withSpeaker,
} from '../../src/kit.ts'
import { metadataOf } from '../shared/origins.ts'
import { waitForJob } from '../shared/readiness.ts'
import { allPages } from '../shared/server.ts'
import { roleOf } from '../shared/turns.ts'
import { type Mem0Options, memories, results } from './shared.ts'

const PAGE_SIZE = 200

const queued = z.object({ status: z.string().optional(), event_id: z.string().nullish() })
const event = z.object({ status: z.string(), error: z.string().nullish() })
const listing = z.object({ results: memories, next: z.string().nullable() })

export function platform(options: Mem0Options): Omit<Adapter, 'name'> {
  const http = createHttp({
    service: 'Mem0',
    baseUrl: optionOrEnv(options.baseUrl, 'MEM0_BASE_URL') ?? 'https://api.mem0.ai',
    headers: { authorization: `Token ${requireEnv('mem0', options.apiKey, 'MEM0_API_KEY')}` },
    keyCure: 'Check MEM0_API_KEY.',
  })
  return { version: 'platform v3', open: (scope) => openStore(http, scope, options) }
}

function openStore(http: Http, scope: Scope, options: Mem0Options): Store {
  const filters = { user_id: scope.id }

  async function statusOf(id: string, call: Call): Promise<JobStatus> {
    const path = `/v1/event/${id}/`
    const { status, error } = await http({ method: 'GET', path, reply: event }, call)
    if (status === 'FAILED') return { failed: error ?? status }
    return status === 'SUCCEEDED' ? 'done' : 'pending'
  }
  const jobs = trackJobs(scope.state, statusOf)

  return {
    async add(session, call) {
      if (session.turns.length === 0) return
      const body = {
        ...filters,
        messages: session.turns.map((turn) => ({ role: roleOf(turn), content: withSpeaker(turn) })),
        timestamp: session.time ? Math.floor(Date.parse(session.time) / 1000) : undefined,
        observation_date: session.localTime?.slice(0, 'YYYY-MM-DD'.length),
        metadata: metadataOf(session),
        infer: options.infer,
        custom_instructions: options.instructions,
      }
      const path = '/v3/memories/add/'
      const { status, event_id } = await http({ method: 'POST', path, body, reply: queued }, call)
      if (status === 'SUCCEEDED') return
      if (event_id) jobs.track(event_id)
      else if (status) throw new CallError('permanent', `Mem0 gave no event for a ${status} write`)
    },
    ready: jobs.ready,
    search({ text, topK, time }, call) {
      const { threshold, rerank } = options
      const body = { query: text, filters, top_k: topK, threshold, rerank, reference_date: time }
      const path = '/v3/memories/search/'
      return http({ method: 'POST', path, body, reply: results, idempotent: true }, call)
    },
    list: (call) =>
      allPages(async (page = 1) => {
        const query = { page, page_size: PAGE_SIZE }
        const path = '/v3/memories/'
        const reply = await http(
          { method: 'POST', path, query, body: { filters }, reply: listing, idempotent: true },
          call,
        )
        return { items: reply.results, next: reply.next ? page + 1 : undefined }
      }),
    async clear(call) {
      const { event_id } = await http(
        { method: 'DELETE', path: '/v1/memories/', query: filters, reply: queued },
        call,
      )
      if (event_id) await waitForJob(event_id, statusOf, call)
    },
  }
}
