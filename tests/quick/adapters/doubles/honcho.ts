import { randomUUID } from 'node:crypto'
import { z } from 'zod'
import { KEY, pageOf, reply, WRITTEN_AT } from '../kit/index.ts'

const W = '/v3/workspaces/{ws}'
const name = z.string().regex(/^[a-zA-Z0-9_-]{1,512}$/)
const count = z.coerce.number().min(1).max(100)
const message = z.strictObject({
  peer_id: name,
  content: z.string().max(25_000),
  created_at: z.iso.datetime().optional(),
  metadata: z.record(z.string(), z.unknown()).optional(),
})

const asConclusion = ({ id, text, message: { peer_id, session_id } }) => ({
  id,
  content: `${peer_id} said: ${text}`,
  observer_id: peer_id,
  observed_id: peer_id,
  session_id,
  level: 'explicit',
  created_at: WRITTEN_AT,
})
const notFound = () => reply(404, { detail: 'Not found' })

/** As server 3.0.12 behaves, and with the hosted service's route for a workspace's own answer. */
export function honchoApi(memory) {
  const workspaces = new Map()
  const unobserved = new Set()
  /** Batches that were accepted, and are enqueued only after the queue has been read twice more. */
  let accepted = []
  const enqueued = []

  function enqueueLate() {
    for (const batch of accepted) {
      if (batch.reads++ < 2) continue
      memory.enqueue(batch.ws, batch.items)
      enqueued.push(batch)
    }
    accepted = accepted.filter((batch) => !enqueued.includes(batch))
  }
  const inWorkspace = (handle) => (request) =>
    workspaces.has(request.params.ws) ? handle(request.params.ws, request) : notFound()
  const chat = {
    body: z.strictObject({ query: z.string().min(1).max(10_000), reasoning_level: z.string() }),
    handle: inWorkspace((ws, { body }) => ({
      content: memory.search(ws, body.query)[0]?.text ?? null,
    })),
  }
  return {
    auth: { authorization: `Bearer ${KEY}` },
    routes: {
      'POST /v3/workspaces': {
        body: z.strictObject({ id: name }),
        handle({ body: { id } }) {
          if (!workspaces.has(id)) workspaces.set(id, new Set())
          return { id, created_at: WRITTEN_AT }
        },
      },
      [`POST ${W}/sessions`]: {
        body: z.strictObject({
          id: name,
          peers: z.record(name, z.strictObject({ observe_me: z.boolean().optional() })),
          configuration: z
            .strictObject({ summary: z.strictObject({ enabled: z.boolean() }) })
            .optional(),
        }),
        handle: inWorkspace((ws, { body: { id, peers } }) => {
          for (const [peer, { observe_me }] of Object.entries(peers)) {
            if (observe_me === false) unobserved.add(`${ws}/${peer}`)
          }
          workspaces.get(ws).add(id)
          return { id, is_active: true, workspace_id: ws, created_at: WRITTEN_AT }
        }),
      },
      [`POST ${W}/sessions/{id}/messages`]: {
        body: z.strictObject({ messages: z.array(message).min(1).max(100) }),
        handle: inWorkspace((ws, { params, body }) => {
          const place = { session_id: params.id, workspace_id: ws, token_count: 1 }
          const saved = body.messages.map((given) => ({
            ...given,
            ...place,
            id: randomUUID(),
            created_at: given.created_at ?? WRITTEN_AT,
          }))
          const items = saved
            .filter(({ peer_id }) => !unobserved.has(`${ws}/${peer_id}`))
            .map((one) => ({ text: one.content, message: one }))
          if (items.length > 0) accepted.push({ ws, session: params.id, items, reads: 0 })
          return reply(201, saved)
        }),
      },
      [`GET ${W}/queue/status`]: {
        query: z.strictObject({ session_id: name.optional() }),
        handle: inWorkspace((ws, { query: { session_id } }) => {
          enqueueLate()
          const { pending, done, failed } = memory.pollScope(ws)
          const own = enqueued.filter((batch) => batch.ws === ws && batch.session === session_id)
          return {
            total_work_units: session_id ? own.length : pending + done + failed,
            completed_work_units: done + failed,
            in_progress_work_units: Math.min(pending, 1),
            pending_work_units: Math.max(pending - 1, 0),
          }
        }),
      },
      [`POST ${W}/schedule_dream`]: {
        body: z.strictObject({ observer: name, observed: name, dream_type: z.literal('omni') }),
        handle: inWorkspace((ws, { body }) => {
          memory.enqueue(ws, [{ text: 'a dream', message: { peer_id: body.observer } }])
          return reply(204)
        }),
      },
      [`POST ${W}/conclusions/query`]: {
        body: z.strictObject({
          query: z.string(),
          top_k: count.default(10),
          filters: z.strictObject({ observer_id: name, observed_id: name }),
        }),
        handle: inWorkspace((ws, { body }) =>
          memory
            .search(ws, body.query)
            .map(asConclusion)
            .filter(({ observed_id }) => observed_id === body.filters.observed_id)
            .slice(0, body.top_k),
        ),
      },
      [`POST ${W}/conclusions/list`]: {
        query: z.strictObject({ page: z.coerce.number().min(1), size: count }),
        body: z.strictObject({ filters: z.strictObject({ session_id: name }).optional() }),
        handle: inWorkspace((ws, { query, body: { filters } }) => {
          const fits = ({ message }) => !filters || message.session_id === filters.session_id
          const { items, total, pages } = pageOf(memory.list(ws).filter(fits), query)
          return { items: items.map(asConclusion), total, pages, ...query }
        }),
      },
      [`POST ${W}/search`]: {
        body: z.strictObject({ query: z.string(), limit: count.default(10) }),
        handle: inWorkspace((ws, { body }) =>
          memory.search(ws, body.query, body.limit).map((hit) => hit.message),
        ),
      },
      [`POST ${W}/chat`]: chat,
      [`POST ${W}/peers/{id}/chat`]: chat,
      [`DELETE ${W}/sessions/{id}`]: {
        handle: inWorkspace((ws, { params }) =>
          workspaces.get(ws).delete(params.id) ? reply(202, {}) : notFound(),
        ),
      },
      [`DELETE ${W}`]: {
        handle: inWorkspace((ws) => {
          if (workspaces.get(ws).size > 0) return reply(409, { detail: 'Sessions are active' })
          workspaces.delete(ws)
          memory.remove(ws)
          return reply(202, {})
        }),
      },
    },
  }
}
