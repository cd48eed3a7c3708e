import { expect, test } from 'vitest'
import adapter from '../../../adapters/hindsight.ts'
import { hindsight, hindsightWith } from './doubles/hindsight.ts'
import { describeHttpAdapter, ingest, longSession, QUERY, SESSIONS, start } from './kit/index.ts'

const subject = { adapter, double: hindsight, hasPreset: true }

describeHttpAdapter('hindsight', subject)

test('dates travel natively, and the server’s version is recorded', async () => {
  const { adapter, double, store, call } = await start(subject)
  await ingest(store)
  const [hit] = await store.search(QUERY, call)
  expect(hit).toMatchObject({ sessionId: 's1', time: SESSIONS[0].time })
  expect(double.requests.at(-1).body.query_timestamp).toBe(QUERY.time)
  expect(adapter.version).toBe('1.1.0')
})

test('neither the token budget nor a threshold shrinks top-k', async () => {
  const { store, call } = await start(subject, { observations: false })
  await ingest(store, [longSession(80)])
  const query = { text: 'where is any such pebble', topK: 60 }
  expect(await store.search(query, call)).toHaveLength(60)
})

test.each([
  [{ extractionErrors: 2 }, '2 extraction errors'],
  [{ failedConsolidation: 1 }, 'failed to consolidate'],
])('a completed operation with %j is an error', async (quirks, message) => {
  const { store } = await start({ adapter, double: hindsightWith(quirks) })
  await expect(ingest(store)).rejects.toThrow(message)
})

test('a bank that has vanished is an error, not an empty result', async () => {
  const { double, store, call } = await start(subject)
  await ingest(store)
  double.failWith(404)
  await expect(store.search(QUERY, call)).rejects.toMatchObject({ status: 404 })
})

test('the native answer is told the date, and brings its facts and usage', async () => {
  const { double, store, call } = await start(subject)
  await ingest(store)
  expect(await store.answer(QUERY, call)).toMatchObject({
    text: 'Ana: I adopted a greyhound called Biscuit.',
    memories: [{ text: 'Ana: I adopted a greyhound called Biscuit.' }],
    usage: { inputTokens: 30, outputTokens: 4 },
  })
  expect(double.requests.at(-1).body.query).toBe('[1 July 2023] greyhound')
})

test('the vendor’s preset searches hard, and shows event dates and each chunk once', async () => {
  const { double, store, call } = await start(subject, { preset: 'vendor' })
  await ingest(store)
  const [occurred_start, occurred_end] = ['2023-05-01T00:00:00Z', '2023-05-07T23:59:59Z']
  double.memory.all()[0].occurred = { occurred_start, occurred_end }
  const hits = await store.search({ text: 'greyhound sister', topK: 5 }, call)
  const [first, second] = SESSIONS[0].turns.map(({ speaker, text }) => `${speaker}: ${text}`)
  expect(hits.map(({ text }) => text)).toEqual([
    `${first} (event date: 1 May 2023 to 7 May 2023)\nSource: ${first}\n${second}`,
    second,
  ])
  expect(double.requests.at(-1).body.budget).toBe('high')
  expect(double.sentTo('PUT /v1/default/banks/{bank}')[0].body.enable_observations).toBe(false)
})
