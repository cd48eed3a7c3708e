import { expect, test } from 'vitest'
import adapter from '../../../adapters/zep.ts'
import { zepCloud } from './doubles/zep.ts'
import {
  describeHttpAdapter,
  exercise,
  ingest,
  newCall,
  QUERY,
  SESSIONS,
  start,
} from './kit/index.ts'

const subject = {
  adapter,
  double: zepCloud,
  options: { settleMs: 0 },
  manyTurns: 400,
  hasPreset: true,
}
const ITEMS = 'POST /batches/{id}/items'

describeHttpAdapter('zep', subject)

test('a fact keeps its turn and the span in which it held', async () => {
  const { double, store, call } = await start(subject)
  await ingest(store)
  double.memory.all()[0].invalidAt = SESSIONS[1].time
  expect(await store.search(QUERY, call)).toMatchObject([
    { turnIds: ['t1'], time: SESSIONS[0].time, validUntil: SESSIONS[1].time },
  ])
})

test('the sessions of a step go into one batch, in order', async () => {
  const { double, store } = await start(subject)
  await ingest(store)
  expect(double.sentTo('POST /batches')).toHaveLength(1)
  const times = double.sentTo(ITEMS).map(({ body }) => body.items[0].reference_time)
  expect(times).toEqual(SESSIONS.map(({ time }) => time))
})

test('several kinds of result take turns within top-k', async () => {
  const { store, call } = await start(subject, { search: ['edges', 'nodes'] })
  await ingest(store)
  const hits = await store.search({ text: 'Ana', topK: 3 }, call)
  expect(hits.map(({ id }) => id.startsWith('node-'))).toEqual([false, true, false])
})

test('a write that is sent again carries the same idempotency key', async () => {
  const { double, store } = await start(subject)
  double.failWith(503, { when: ({ path }) => path.endsWith('/items') })
  await store.add(SESSIONS[0], newCall({ retries: 1 }))
  const [first, second] = double.requests.slice(-2).map(({ headers }) => headers['idempotency-key'])
  expect(first).toBeDefined()
  expect(second).toBe(first)
})

test('a finished batch is given time to reach the index', async () => {
  const { store } = await start(subject, { settleMs: 60_000 })
  await store.add(SESSIONS[0], newCall())
  await store.flush(newCall())
  for (let polls = 0; polls < 5; polls++) expect(await store.ready(newCall())).toBe(false)
})

test('clearing deletes a batch that was never processed', async () => {
  const { double, store, call } = await start(subject)
  await store.add(SESSIONS[0], call)
  await store.clear(call)
  expect(double.sentTo('DELETE /batches/{id}')).toMatchObject([{ status: 204 }])
})

test('the vendor’s preset reranks edges and nodes, unless an option says otherwise', async () => {
  const searchesWith = async (options) => {
    const double = await exercise(subject, { preset: 'vendor', ...options })
    const searches = double.sentTo('POST /graphs/{id}/search/{kind}')
    return searches.map(({ params, body }) => `${params.kind} ${body.reranker}`).sort()
  }
  expect(await searchesWith({})).toEqual(['edges cross_encoder', 'nodes cross_encoder'])
  expect(await searchesWith({ reranker: 'rrf' })).toEqual(['edges rrf', 'nodes rrf'])
})

test.each([
  [{ preset: 'vendors' }, /"vendors" is not valid.*vendor/],
  [{ presets: 'vendor' }, /"presets" is not an option.*"?preset\b/],
])('the misspelling in %j is named', (options, message) =>
  expect(start(subject, options)).rejects.toThrow(message),
)
