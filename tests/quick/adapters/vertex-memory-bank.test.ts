import { afterEach, expect, test, vi } from 'vitest'
import adapter from '../../../adapters/vertex-memory-bank.ts'
import { ENGINE, vertexMemoryBank } from './doubles/vertex-memory-bank.ts'
import { describeHttpAdapter, ingest, QUERY, SESSIONS, start } from './kit/index.ts'

const subject = {
  adapter,
  double: vertexMemoryBank,
  options: ({ url, key }) => ({ baseUrl: url, accessToken: key, engine: ENGINE }),
}

afterEach(vi.unstubAllEnvs)

describeHttpAdapter('vertex-memory-bank', subject)

test('a session is sent only once the one before it has been consolidated', async () => {
  const { double, store, call } = await start(subject)
  await store.add(SESSIONS[0], call)
  expect(double.memory.all().map(({ text }) => text)).toEqual([
    'Ana: I adopted a greyhound called Biscuit.',
    'Ben: My sister moved to Lisbon.',
  ])
})

test('the extractor reads the date, and a fact comes back with its session', async () => {
  const { double, store, call } = await start(subject)
  await ingest(store)
  expect(JSON.stringify(double.requests)).toContain('[8 May 2023] Ana: I adopted')
  const origin = { sessionId: SESSIONS[0].id, time: SESSIONS[0].time }
  expect(await store.search(QUERY, call)).toMatchObject([origin])
  expect((await store.list(call))[0]).toMatchObject(origin)
})

test('the nearest memory has the highest score', async () => {
  const { store, call } = await start(subject)
  await ingest(store)
  const hits = await store.search({ text: 'Ana cello', topK: 5 }, call)
  expect(hits.map(({ score }) => score)).toEqual([1, 1 / 1.5])
  expect(hits[0].text).toContain('cello')
})

test('the version names what the engine extracts with', async () => {
  const started = await start(subject)
  expect(started.adapter.version).toBe('v1beta1, gemini-2.5-flash, customised extraction')
})

test('an engine id is completed from Google’s variables', async () => {
  vi.stubEnv('GOOGLE_CLOUD_PROJECT', 'acme')
  await expect(start(subject, { engine: '42' })).rejects.toThrow('needs GOOGLE_CLOUD_LOCATION')
  vi.stubEnv('GOOGLE_CLOUD_LOCATION', 'us-central1')
  const { double, store } = await start(subject, { engine: '42' })
  await ingest(store)
  expect(double.memory.all()).toHaveLength(3)
  await expect(start(subject, { engine: 'acme/42' })).rejects.toThrow('names no engine')
})
