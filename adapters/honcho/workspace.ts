import { z } from 'zod'
import { type Call, CallError, type Http, type Memory, pollUntil } from '../../src/kit.ts'
import { allPages, deleteAt } from '../shared/server.ts'

const PAGE_SIZE = 100
const ENQUEUE_TIMEOUT_MS = 120_000

const stored = z.object({ id: z.string(), content: z.string(), session_id: z.string().nullish() })
const toMemory = ({ id, content, session_id }: z.output<typeof stored>): Memory => ({
  id,
  text: content,
  sessionId: session_id ?? undefined,
})
const conclusions = z.array(stored.transform(toMemory))
const messages = z.array(
  stored
    .extend({ metadata: z.object({ turn_id: z.string(), speaker: z.string() }) })
    .transform(({ metadata, ...message }) => ({
      ...toMemory({ ...message, content: `${metadata.speaker}: ${message.content}` }),
      turnIds: [metadata.turn_id],
    })),
)
const listing = z.object({ items: conclusions, pages: z.number() })
const queue = z.object({
  total_work_units: z.number(),
  pending_work_units: z.number(),
  in_progress_work_units: z.number(),
})
const chatReply = z.object({ content: z.string().nullable() })

/** The routes of one workspace. */
export class Workspace {
  readonly #http: Http
  readonly #id: string
  readonly #path: string

  constructor(http: Http, id: string) {
    this.#http = http
    this.#id = id
    this.#path = `/v3/workspaces/${id}`
  }

  create(call: Call): Promise<void> {
    const body = { id: this.#id }
    return this.#http({ method: 'POST', path: '/v3/workspaces', body, idempotent: true }, call)
  }

  createSession(body: object, call: Call): Promise<void> {
    const path = `${this.#path}/sessions`
    return this.#http({ method: 'POST', path, body, idempotent: true }, call)
  }

  addMessages(sessionId: string, batch: object[], call: Call): Promise<void> {
    const path = `${this.#path}/sessions/${sessionId}/messages`
    return this.#http({ method: 'POST', path, body: { messages: batch } }, call)
  }

  /** Honcho enqueues a batch only after it has replied. Until then its queue looks finished. */
  async addAndSeeEnqueued(sessionId: string, batch: object[], call: Call): Promise<void> {
    const total = async (): Promise<number> => (await this.#queue(call, sessionId)).total_work_units
    const before = await total()
    await this.addMessages(sessionId, batch, call)
    const deadlineMs = performance.now() + ENQUEUE_TIMEOUT_MS
    await pollUntil(async () => {
      if ((await total()) > before) return true
      if (performance.now() < deadlineMs) return false
      throw new CallError(
        'transient',
        'Honcho took messages and never queued them. Check its log, and DERIVER_ENABLED.',
      )
    }, call)
  }

  async isIdle(call: Call): Promise<boolean> {
    const work = await this.#queue(call)
    return work.pending_work_units + work.in_progress_work_units === 0
  }

  dream(peer: string, call: Call): Promise<void> {
    const body = { observer: peer, observed: peer, dream_type: 'omni' }
    return this.#http({ method: 'POST', path: `${this.#path}/schedule_dream`, body }, call)
  }

  searchMessages(query: string, limit: number, call: Call): Promise<Memory[]> {
    return this.#read('/search', { query, limit }, messages, call)
  }

  searchConclusions(peer: string, query: string, topK: number, call: Call): Promise<Memory[]> {
    const body = { query, top_k: topK, filters: { observer_id: peer, observed_id: peer } }
    return this.#read('/conclusions/query', body, conclusions, call)
  }

  async hasConclusions(call: Call, sessionId?: string): Promise<boolean> {
    const body = sessionId ? { filters: { session_id: sessionId } } : {}
    const { items } = await this.#read('/conclusions/list?page=1&size=1', body, listing, call)
    return items.length > 0
  }

  listConclusions(call: Call): Promise<Memory[]> {
    return allPages(async (page = 1) => {
      const route = `/conclusions/list?page=${page}&size=${PAGE_SIZE}`
      const { items, pages } = await this.#read(route, {}, listing, call)
      return { items, next: page < pages ? page + 1 : undefined }
    })
  }

  /** Undefined where the route is missing: server 3.0.12 answers only for a peer. */
  async chat(body: object, call: Call): Promise<string | undefined> {
    const request = { method: 'POST', path: `${this.#path}/chat`, body, idempotent: true } as const
    const reply = chatReply.transform(({ content }): string | undefined => content ?? '')
    return this.#http({ ...request, reply, onStatus: { 404: undefined } }, call)
  }

  async chatWith(peer: string, body: object, call: Call): Promise<string> {
    return (await this.#read(`/peers/${peer}/chat`, body, chatReply, call)).content ?? ''
  }

  /** A workspace cannot be deleted while it has sessions. */
  async remove(sessionIds: string[], call: Call): Promise<void> {
    for (const id of sessionIds) await deleteAt(this.#http, `${this.#path}/sessions/${id}`, call)
    await deleteAt(this.#http, this.#path, call)
  }

  #queue(call: Call, sessionId?: string): Promise<z.output<typeof queue>> {
    const path = `${this.#path}/queue/status`
    return this.#http({ method: 'GET', path, query: { session_id: sessionId }, reply: queue }, call)
  }

  #read<Reply>(route: string, body: object, reply: z.ZodType<Reply>, call: Call): Promise<Reply> {
    const path = this.#path + route
    return this.#http({ method: 'POST', path, body, reply, idempotent: true }, call)
  }
}
