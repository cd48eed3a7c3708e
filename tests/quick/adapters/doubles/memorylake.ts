import { randomUUID } from 'node:crypto'
import { z } from 'zod'
import { KEY, pageOf, reply, WRITTEN_AT } from '../kit/index.ts'

const W = '/api/v3/workspaces/ws-1'
// Facts belong to actors, and one search can cover several, so they share one list.
const ACCOUNT = 'account'

const ids = z.preprocess((value) => [value].flat(), z.array(z.string()).min(1))
const owners = { project_ids: ids, actor_ids: ids }
const ok = (data) => ({ success: true, data })
const refuse = (status) => reply(status, { success: false })
const onWire = ({ id, text }) => ({ id, fact: text, created_at: WRITTEN_AT })

/** A fact has no date. Only a conversation's list of changes says where it came from. */
export function memorylakeApi(memory) {
  const things = new Map()
  const create = (kind, fields) => {
    const id = `${kind}-${randomUUID()}`
    const isTaken = [...things.values()].some(
      (thing) => thing.kind === kind && thing.custom_id === fields.custom_id,
    )
    if (isTaken) return refuse(409)
    things.set(id, { ...fields, kind, messages: [] })
    return ok({ id })
  }
  const ownedBy = (actorIds) => (fact) => actorIds.includes(fact.actor)
  const remove = {
    handle({ params: { id } }) {
      const facts = memory.list(ACCOUNT).filter(ownedBy([id]))
      memory.remove(
        ACCOUNT,
        facts.map((fact) => fact.id),
      )
      return things.delete(id) ? ok({}) : refuse(404)
    },
  }
  const extract = (conversation) =>
    things.get(conversation).messages.map(({ actor_id, content }) => ({
      conversation,
      actor: actor_id,
      text: `${things.get(actor_id).display_name}: ${content[0].text}`,
    }))

  return {
    auth: { authorization: `Bearer ${KEY}` },
    prefix: '/openapi/memorylake',
    routes: {
      'POST /api/v3/actors': {
        body: z.strictObject({ custom_id: z.string(), display_name: z.string() }),
        handle: ({ body }) => create('actor', body),
      },
      [`POST ${W}/actors`]: {
        body: z.strictObject({ actor_id: z.string() }),
        handle({ body }) {
          things.get(body.actor_id).isBound = true
          return ok(body)
        },
      },
      [`POST ${W}/projects`]: {
        body: z.strictObject({ name: z.string(), custom_id: z.string() }),
        handle: ({ body }) => create('project', body),
      },
      [`POST ${W}/memories/conversations`]: {
        body: z.strictObject({
          custom_id: z.string(),
          kind: z.enum(['DIRECT', 'GROUP']),
          rw_project_ids: z.array(z.string()).length(1),
          actor_ids: z.array(z.string().refine((id) => things.get(id)?.isBound)).min(1),
        }),
        handle: ({ body }) => create('conversation', body),
      },
      'POST /api/v3/conversations/{id}/messages': {
        body: z.strictObject({
          actor_id: z.string(),
          custom_id: z.string(),
          content: z.array(z.strictObject({ block_type: z.literal('TEXT'), text: z.string() })),
          parent_message_id: z.string().nullable(),
          timestamp: z.iso.datetime({ offset: true }).optional(),
        }),
        handle({ params, body }) {
          const { messages } = things.get(params.id)
          if (body.parent_message_id !== (messages.at(-1)?.id ?? null)) return refuse(409)
          messages.push({ ...body, id: randomUUID() })
          return ok({ id: messages.at(-1).id })
        },
      },
      [`GET ${W}/memories/conversations/{id}/cook-status`]: {
        handle({ params }) {
          const conversation = things.get(params.id)
          conversation.job ??= memory.enqueue(ACCOUNT, extract(params.id))
          return ok({ cook_finished: memory.poll(conversation.job) === 'done' })
        },
      },
      [`GET ${W}/memories/conversations/{id}/fact-actions`]: {
        query: z.strictObject({
          owner_type: z.enum(['project', 'actor']),
          owner_id: z.string(),
          page_size: z.coerce.number().min(1).max(100).default(20),
          continuation_token: z.string().optional(),
        }),
        handle({ params, query: { owner_id, page_size: size, continuation_token: after } }) {
          const owned = memory.list(ACCOUNT).filter(ownedBy([owner_id]))
          const changed = owned.filter(({ conversation }) => conversation === params.id)
          if (changed.length === 0) return ok({})
          const { items, hasMore } = pageOf(changed, { size, after })
          return ok({
            items: items.map(({ id }) => ({ event: 'ADD', fact_id: id })),
            continuation_token: hasMore ? items.at(-1).id : undefined,
          })
        },
      },
      [`POST ${W}/memories/search`]: {
        body: z.strictObject({
          ...owners,
          query: z.string(),
          memory_types: z.tuple([z.literal('fact')]),
          top_k: z.int().min(1).max(1000).default(10),
        }),
        handle({ body }) {
          const hits = memory.search(ACCOUNT, body.query).filter(ownedBy(body.actor_ids))
          return ok(hits.length > 0 ? { facts: hits.slice(0, body.top_k).map(onWire) } : {})
        },
      },
      [`GET ${W}/memories/facts`]: {
        query: z.strictObject({
          ...owners,
          page_size: z.coerce.number().min(1).max(200).default(50),
          continuation_token: z.string().optional(),
        }),
        handle({ query: { actor_ids, page_size: size, continuation_token: after } }) {
          const all = memory.list(ACCOUNT).filter(ownedBy(actor_ids))
          const { items, hasMore } = pageOf(all, { size, after })
          const continuation_token = hasMore ? items.at(-1).id : undefined
          return ok({ items: items.map(onWire), continuation_token })
        },
      },
      [`DELETE ${W}/projects/{id}`]: remove,
      'DELETE /api/v3/actors/{id}': remove,
    },
  }
}
