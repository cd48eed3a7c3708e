import { expect, onTestFinished, test, vi } from 'vitest'
import adapter from '../../../adapters/cognee.ts'
import { cognee, cogneeWith } from './doubles/cognee.ts'
import { describeHttpAdapter, ingest, KEY, QUERY, start } from './kit/index.ts'

const GREYHOUND = '[8 May 2023] Ana: I adopted a greyhound called Biscuit.'
const subject = { adapter, double: cognee }

describeHttpAdapter('cognee', subject)

test.each([
  ['HYBRID_COMPLETION', 1],
  ['CHUNKS', 2],
])('%s gives %i hits, and never an answer', async (searchType, count) => {
  const { store, call } = await start(subject, { searchType })
  await ingest(store)
  const hits = await store.search({ text: 'Ana greyhound', topK: 5 }, call)
  expect(hits).toHaveLength(count)
  expect(hits[0].text).toContain(GREYHOUND)
})

test('each question has a session of its own, and an answer is told the date', async () => {
  const { double, store, call } = await start(subject)
  await ingest(store)
  await store.search(QUERY, call)
  expect((await store.answer(QUERY, call)).text).toBe('An answer to: [1 July 2023] greyhound')
  const [first, second] = double.sentTo('POST /api/v1/search')
  expect(first.body.sessionId).not.toBe(second.body.sessionId)
})

test('a search type that cannot answer says so', async () => {
  const { store, call } = await start(subject, { searchType: 'CHUNKS' })
  await expect(store.answer(QUERY, call)).rejects.toThrow('Use a _COMPLETION searchType')
})

test.each([
  [{ mixed: true }, 'ENABLE_BACKEND_ACCESS_CONTROL=true'],
  [{ searchError: 'the graph is locked' }, 'the graph is locked'],
])('a reply from a server with %j is an error', async (quirks, message) => {
  const { store, call } = await start({ adapter, double: cogneeWith(quirks) })
  await ingest(store)
  await expect(store.search(QUERY, call)).rejects.toThrow(message)
})

test('a login is reused, and renewed before its token expires', async () => {
  const { double, store, call } = await start(subject, { apiKey: undefined, password: KEY })
  await ingest(store)
  expect(double.sentTo('POST /api/v1/auth/login')).toHaveLength(1)
  vi.setSystemTime(Date.now() + 1_800_000)
  onTestFinished(() => void vi.useRealTimers())
  await store.search(QUERY, call)
  expect(double.sentTo('POST /api/v1/auth/login')).toHaveLength(2)
})

test('missing or wrong credentials name their variables', async () => {
  await expect(start(subject, { apiKey: undefined })).rejects.toThrow(
    /COGNEE_API_KEY.*COGNEE_PASSWORD/,
  )
  const { store } = await start(subject, { apiKey: undefined, password: 'wrong' })
  await expect(ingest(store)).rejects.toThrow('Check COGNEE_USERNAME and COGNEE_PASSWORD')
})
