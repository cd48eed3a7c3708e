import { z } from 'zod'
import { KEY, reply, WRITTEN_AT } from '../kit/index.ts'

const named = z.strictObject({ id: z.string().min(1).max(100) })
const attribution = z.strictObject({ entity: named, process: named })
const session = z.strictObject({ id: z.uuid() })
const role = z.enum(['user', 'assistant'])
const batchOf = (message) => z.array(z.strictObject(message)).min(1).max(20)
const unused = z.unknown().optional()

/** Both of the service's hosts. Only the collector's route makes facts, and only about the user. */
export const memori = (memory) => ({
  auth: ({ headers }) => headers.authorization === `Bearer ${KEY}` && headers['x-memori-api-key'],
  routes: {
    'POST /v1/cloud/conversation/messages': {
      body: z.strictObject({
        attribution,
        session,
        messages: batchOf({ role, type: z.literal('text'), text: z.string() }),
      }),
      handle: () => reply(201, {}),
    },
    'POST /v1/cloud/augmentation': {
      body: z.strictObject({
        conversation: z.strictObject({
          messages: batchOf({ role, content: z.string() }),
          summary: z.null(),
        }),
        meta: z.strictObject({
          attribution,
          sdk: z.strictObject({ lang: z.string(), version: z.string().nullable() }),
          framework: unused,
          llm: unused,
          platform: unused,
          storage: unused,
        }),
        session,
      }),
      handle({ body: { conversation, meta } }) {
        const said = conversation.messages.filter(({ role }) => role === 'user')
        const summary = `A chat of ${said.length} turns.`
        const items = said.map(({ content }) => ({ text: content, summary }))
        memory.enqueue(meta.attribution.entity.id, items)
        return reply(204)
      },
    },
    'POST /v1/cloud/recall': {
      body: z.strictObject({ attribution, session, query: z.string().min(1), limit: z.int() }),
      handle({ body }) {
        const entity = body.attribution.entity.id
        // As in any search by meaning, facts that share no word with the query come last.
        const scores = new Map(memory.search(entity, body.query).map((hit) => [hit.id, hit.score]))
        const facts = memory.listWhileIndexing(entity).map(({ id, text }) => ({
          id,
          content: text,
          rank_score: scores.get(id) ?? 0,
          date_created: WRITTEN_AT,
        }))
        const ranked = facts.toReversed().sort((a, b) => b.rank_score - a.rank_score)
        const conversation = { messages: [{ role: 'user', content: 'Raw history' }] }
        const summaries = memory.list(entity).map(({ id, summary }) => ({
          content: summary,
          entity_fact_id: id,
          date_created: WRITTEN_AT,
        }))
        return { facts: ranked.slice(0, body.limit), summaries, conversation }
      },
    },
  },
})
