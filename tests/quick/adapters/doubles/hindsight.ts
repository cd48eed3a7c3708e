import { z } from 'zod'
import { KEY, pageOf, reply, WRITTEN_AT } from '../kit/index.ts'

const BANK = '/v1/default/banks/{bank}'
const STATUS = { pending: 'processing', done: 'completed', failed: 'failed' }
const TOKENS_PER_FACT = 200

const types = z.array(z.enum(['world', 'experience', 'observation'])).optional()
const budget = z.enum(['low', 'mid', 'high'])

const onWire = ({ id, text, timestamp, document_id, occurred }) => ({
  id,
  text,
  document_id,
  chunk_id: `chunk-${document_id}`,
  ...occurred,
  mentioned_at: timestamp === 'unset' ? null : (timestamp ?? WRITTEN_AT),
})

/** `quirks.extractionErrors` and `quirks.failedConsolidation` are failures that look like success. */
export function hindsightWith(quirks = {}) {
  return (memory) => {
    const banks = new Map()
    const operations = new Map()
    const inBank = (route) => ({
      ...route,
      handle: (request) =>
        banks.has(request.params.bank)
          ? route.handle({ ...request, bank: request.params.bank })
          : reply(404, { detail: 'Bank not found' }),
    })
    const routes = {
      'GET /version': { handle: () => ({ api_version: '1.1.0' }) },
      [`PUT ${BANK}`]: {
        body: z.strictObject({
          enable_observations: z.boolean().default(true),
          retain_extraction_mode: z.string().optional(),
          retain_mission: z.string().optional(),
        }),
        handle({ params: { bank }, body }) {
          banks.set(bank, body)
          const disposition = { skepticism: 3, literalism: 3, empathy: 3 }
          return { bank_id: bank, name: bank, disposition, mission: '' }
        },
      },
      [`POST ${BANK}/memories`]: inBank({
        body: z.strictObject({
          items: z.array(
            z.strictObject({
              content: z.string(),
              timestamp: z.union([z.iso.datetime({ offset: true }), z.literal('unset')]).optional(),
              document_id: z.string(),
            }),
          ),
          async: z.literal(true),
          operation_id: z.uuid(),
        }),
        handle({ bank, body: { items, operation_id } }) {
          const facts = items.flatMap(({ content, ...item }) =>
            content.split('\n').map((text) => ({ text, content, ...item })),
          )
          // Here facts show only after the second stage, so that skipping its wait fails a test.
          const consolidate = () => memory.enqueue(bank, facts)
          const store = () => memory.store(bank, facts)
          const work = banks.get(bank).enable_observations ? consolidate : store
          if (!operations.has(operation_id)) operations.set(operation_id, memory.startJob('', work))
          return { success: true, bank_id: bank, items_count: 1, async: true, operation_id }
        },
      }),
      [`GET ${BANK}/operations/{id}`]: inBank({
        handle: ({ params: { id } }) => ({
          operation_id: id,
          status: STATUS[memory.poll(operations.get(id))] ?? 'not_found',
          result_metadata: { extraction_errors_count: quirks.extractionErrors ?? 0 },
        }),
      }),
      [`GET ${BANK}/stats`]: inBank({
        query: z.strictObject({ refresh: z.literal('true') }),
        handle: ({ bank }) => ({
          bank_id: bank,
          ...{ total_nodes: 0, total_links: 0, total_documents: 0, nodes_by_fact_type: {} },
          ...{ links_by_link_type: {}, links_by_fact_type: {}, links_breakdown: {} },
          pending_operations: 0,
          failed_operations: 0,
          operations_by_status: { processing: memory.pollScope(bank).pending },
          pending_consolidation: banks.get(bank).enable_observations ? 0 : memory.list(bank).length,
          failed_consolidation: quirks.failedConsolidation ?? 0,
        }),
      }),
      [`POST ${BANK}/memories/recall`]: inBank({
        body: z.strictObject({
          query: z.string().min(1),
          query_timestamp: z.iso.datetime({ offset: true }).optional(),
          types,
          budget,
          max_tokens: z.int().default(4096),
          min_scores: z.strictObject({ semantic: z.number() }).default({ semantic: 0.3 }),
          include: z.strictObject({ chunks: z.strictObject({ max_tokens: z.int() }) }).optional(),
        }),
        handle({ bank, body }) {
          const results = memory
            .search(bank, body.query, body.max_tokens / TOKENS_PER_FACT)
            .filter(({ score }) => score >= body.min_scores.semantic)
            .map((fact) => ({ ...onWire(fact), scores: { final: fact.score } }))
          if (!body.include) return { results }
          const chunks = memory.list(bank).map(({ document_id, content: text }) => {
            const id = `chunk-${document_id}`
            return [id, { id, text, chunk_index: 0 }]
          })
          return { results, chunks: Object.fromEntries(chunks) }
        },
      }),
      [`POST ${BANK}/reflect`]: inBank({
        body: z.strictObject({
          query: z.string().min(1),
          fact_types: types,
          budget,
          include: z.strictObject({ facts: z.strictObject({}) }),
        }),
        handle({ bank, body }) {
          const memories = memory.search(bank, body.query, 1).map(({ id, text }) => ({ id, text }))
          const usage = { input_tokens: 30, output_tokens: 4, total_tokens: 34 }
          return { text: memories[0]?.text ?? 'Unknown.', based_on: { memories }, usage }
        },
      }),
      [`GET ${BANK}/memories/list`]: inBank({
        query: z.strictObject({ limit: z.coerce.number(), offset: z.coerce.number() }),
        handle({ bank, query: { limit, offset } }) {
          const { items, total } = pageOf(memory.list(bank), { size: limit, offset })
          return { items: items.map(onWire), total, limit, offset }
        },
      }),
      [`DELETE ${BANK}`]: inBank({
        handle({ bank }) {
          banks.delete(bank)
          return { success: true, deleted_count: memory.remove(bank) }
        },
      }),
    }
    return { auth: { authorization: `Bearer ${KEY}` }, routes }
  }
}

export const hindsight = hindsightWith()
